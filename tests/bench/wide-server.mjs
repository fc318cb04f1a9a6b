// A stateless MCP server with large, uneven things to show. Usage: node wide-server.mjs [--stdio PATH]
//
// Over HTTP it listens on a free port of 127.0.0.1 and prints its base URL. PATH, or the path of a request, is
// /KIND/N/mcp, and the same one gives the same answers on every run:
//   form      `fill`, with N fields of many kinds, and `rest`, with none
//   enum      one tool, `choose`, whose field `place` has N members
//   table     one tool, `list`, that returns N records
//   storm     one tool, `chatter`, that sends N notifications a second for two seconds
//   catalog   N tools, some of which break lint rules
//   revised   the same, with one tool in five changed
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { record, sentence, word } from './wide-data.mjs';

const STORM_MS = 2000;
const range = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const object = (properties, required = []) => ({ type: 'object', properties, required });
const readTool = (name, inputSchema) => ({ name, description: sentence(name.length, 12), inputSchema, annotations: { readOnlyHint: true } });

const FIELD_KINDS = [
  () => ({ type: 'string', maxLength: 80 }),
  (i) => ({ type: 'integer', minimum: 0, default: i }),
  (i) => ({ type: 'string', enum: range(6, (k) => `${word(i + k)}-${k}`) }),
  () => ({ type: 'boolean' }),
  (i) => ({ type: 'string', pattern: `^[A-Z]{2}-\\d{1,${1 + (i % 9)}}$` }),
  () => ({ type: 'array', items: { type: 'string' } }),
  () => ({ anyOf: [{ type: 'string', format: 'date-time' }, { type: 'null' }] }),
  () => object({ low: { type: 'number' }, high: { type: 'number' } }, ['low']),
  () => ({ oneOf: ['file', 'link'].map((kind) => object({ kind: { const: kind }, [kind]: { type: 'string' } }, ['kind'])) }),
];

// The whole numbers are required, and have defaults.
function fields(count, seed = 0) {
  const field = (i) => [`field${i}`, { description: sentence(seed + i, 4 + (i % 20)), ...FIELD_KINDS[i % FIELD_KINDS.length](seed + i) }];
  const entries = range(count, field);
  return object(Object.fromEntries(entries), entries.filter(([, { type }]) => type === 'integer').map(([name]) => name));
}

function catalogTool(i, revised) {
  const changed = revised && i % 5 === 0;
  const inputSchema = fields(2 + (i % 7) + (changed && i % 2 ? 1 : 0), i);
  if (changed && i % 2 === 0) inputSchema.required.push('field0');
  return {
    name: `${word(i)}${i % 50 === 7 ? '.' : '_'}${word(i + 1)}_${i}`,
    description: i % 40 === 3 ? undefined : sentence(i, 8 + (i % 60)),
    inputSchema,
    annotations: i % 3 ? { readOnlyHint: true } : undefined,
  };
}

const TOOLS = {
  form: (count) => [readTool('fill', fields(count)), readTool('rest', object({}))],
  enum: (count) => [readTool('choose', object({ place: { enum: range(count, (i) => `${word(i)} ${word(i + 7)} ${i}`) } }, ['place']))],
  table: () => [readTool('list', object({}))],
  storm: () => [readTool('chatter', object({}))],
  catalog: (count) => range(count, (i) => catalogTool(i, false)),
  revised: (count) => range(count, (i) => catalogTool(i, true)),
};

// Log messages and progress, by turns.
async function storm(perSecond, progressToken, notify) {
  const total = (perSecond * STORM_MS) / 1000;
  for (let sent = 0, begin = performance.now(); sent < total; await sleep(1)) {
    for (; sent < Math.min(total, ((performance.now() - begin) * perSecond) / 1000); sent++) {
      if (sent % 2) notify('notifications/message', { level: 'info', logger: word(sent), data: `${sentence(sent, 12)} ${sent + 1}/${total}` });
      else notify('notifications/progress', { progressToken, progress: sent, total, message: sentence(sent, 3 + (sent % 9)) });
    }
  }
}

const built = new Map();
const once = (key, build) => built.get(key) ?? built.set(key, JSON.stringify(build())).get(key);

async function resultOf(path, { method, params }, notify) {
  const [, kind, size] = path.split('/');
  const count = Number(size);
  if (method === 'initialize') {
    return JSON.stringify({ protocolVersion: '2025-11-25', capabilities: { tools: {}, logging: {} }, serverInfo: { name: kind, version: '1' } });
  }
  if (method === 'tools/list') return once(`list ${path}`, () => ({ tools: TOOLS[kind](count) }));
  if (method !== 'tools/call') return method === 'ping' ? '{}' : undefined;
  if (kind === 'table') return once(path, () => ({ content: [], structuredContent: { orders: range(count, record) } }));
  if (kind === 'storm') await storm(count, params._meta?.progressToken, notify);
  return JSON.stringify({ content: [], structuredContent: { received: params.arguments ?? {} } });
}

async function answer(path, request, send) {
  const result = await resultOf(path, request, (method, params) => send(JSON.stringify({ jsonrpc: '2.0', method, params })));
  const outcome = result ? `"result":${result}` : '"error":{"code":-32601,"message":"Method not found"}';
  send(`{"jsonrpc":"2.0","id":${JSON.stringify(request.id)},${outcome}}`);
}

async function serve(request, response) {
  if (!Object.hasOwn(TOOLS, request.url.split('/')[1])) return response.writeHead(404).end();
  if (request.method !== 'POST') return response.writeHead(405, { allow: 'POST' }).end();
  const message = JSON.parse(Buffer.concat(await request.toArray()));
  if (message.id === undefined) return response.writeHead(202).end();
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  await answer(request.url, message, (text) => response.write(`data: ${text}\n\n`));
  response.end();
}

const { stdio } = parseArgs({ options: { stdio: { type: 'string' } } }).values;
if (stdio) {
  for await (const line of createInterface({ input: process.stdin })) {
    const message = JSON.parse(line);
    if (message.id !== undefined) answer(stdio, message, (text) => process.stdout.write(`${text}\n`));
  }
} else {
  const server = createServer(serve).listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}`));
}
