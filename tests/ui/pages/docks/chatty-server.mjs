// A stdio MCP server for the dock's tests: it prints beside its messages, logs in bulk, pages its prompts and
// has a write that takes a secret.
import { createInterface } from 'node:readline';

const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const text = (value) => ({ content: [{ type: 'text', text: value }] });
const object = (properties) => ({ type: 'object', properties });
const LEVELS = ['debug', 'info', 'warning', 'error'];

const tools = {
  flood: {
    inputSchema: object({ lines: { type: 'integer' } }),
    annotations: { readOnlyHint: true },
    run({ lines }) {
      for (let i = 0; i < lines; i++)
        send({ method: 'notifications/message', params: { level: LEVELS[i % 4], logger: 'flood', data: `line ${i}` } });
      return text('flooded');
    },
  },
  unlock: {
    inputSchema: object({ door: { type: 'string' }, password: { type: 'string', format: 'password' } }),
    run: ({ door, password }) => text(`${door} got ${password?.length} characters`),
  },
  erase: { inputSchema: object({}), annotations: { destructiveHint: true }, run: () => text('erased') },
};

const methods = {
  initialize: () => ({
    protocolVersion: '2025-11-25',
    capabilities: { tools: {}, prompts: {}, logging: {} },
    serverInfo: { name: 'chatty', version: '1' },
  }),
  'tools/list': () => ({ tools: Object.entries(tools).map(([name, tool]) => ({ name, ...tool })) }),
  'tools/call': (params) => tools[params.name].run(params.arguments),
  'prompts/list': (params) =>
    params?.cursor === '' ? { prompts: [{ name: 'second' }] } : { prompts: [{ name: 'first' }], nextCursor: '' },
  'logging/setLevel': ({ level }) => (console.error(`level is now ${level}`), {}),
};

console.error('\x1b[32mstarting up\x1b[0m');
console.log('a banner that is no message');
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  if (Object.hasOwn(methods, method)) send({ id, result: methods[method](params) });
  else send({ id, error: { code: -32601, message: 'No such method' } });
}
