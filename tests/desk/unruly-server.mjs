// A legacy server that misbehaves on request: each tool is named for what it does wrong, and `seen` tells what
// arrived. With --stdio it speaks on its standard streams; otherwise it prints its loopback URL.
//
//   PAGES   loop or stale: how tools/list pages go wrong
//   PROBE   exit or ignore: what a stdio server does with a first message that is not initialize
import { spawn } from 'node:child_process';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';

const { PAGES, PROBE } = process.env;
const seen = [];
const sessions = new Set();
let staleOnce = PAGES === 'stale';

const result = (id, value) => JSON.stringify({ jsonrpc: '2.0', id, result: value });
const error = (id, code, message) => JSON.stringify({ jsonrpc: '2.0', id, error: { code, message } });
const structured = (id, value) => result(id, { content: [], structuredContent: value });
const progress = (params) =>
  JSON.stringify({ jsonrpc: '2.0', method: 'notifications/progress', params: { progressToken: params._meta.progressToken, progress: 1 } });

// Each takes the request and `out`, which sends a message; over HTTP also the response.
const tools = {
  seen: ({ id }, out) => out(structured(id, { seen, env: process.env, cwd: process.cwd() })),
  echo: ({ id, params }, out) => out(structured(id, params.arguments)),
  erase: ({ id }, out) => out(structured(id, {})),
  mismatch: ({ id }, out) => out(structured(id, { count: 'many' })),
  refuse: ({ id }, out) => out(error(id, -32602, 'No thanks')),
  unsure: ({ id }, out) => out(result(id, { content: [], isError: seen.filter((m) => m.name === 'unsure').length === 1, structuredContent: { outcome: 'unknown' } })),
  large: ({ id }, out) => out(structured(id, { text: 'é'.repeat(3_000_000) })),
  silent: ({ params }, out, response) =>
    response ? response.writeHead(200, { 'content-type': 'text/event-stream' }).write(`data: ${progress(params)}\n\n`) : out(progress(params)),
  forget: ({ id }, out) => out(structured(id, { forgot: sessions.clear() })),
  crash: (_, out, response) => response.writeHead(500).end('database is on fire'),
  drop: (_, out, response) => response.destroy(),
  garble: ({ id }, out) => out(structured(id, {}).slice(0, -3)),
  misnumber: ({ id }, out) => out(structured(id + 1000, {})),
  cut: (_, out, response) => response.writeHead(200, { 'content-type': 'text/event-stream' }).end('data: {"jsonrpc"'),
  pause: ({ id }, out, response) => response.writeHead(200, { 'content-type': 'text/event-stream' }).end(`id: ${id}\nretry: 10\ndata:\n\n`),
  exit: () => process.stderr.write('out of coffee\n', () => process.exit(3)),
  fork: ({ id }, out) => out(structured(id, { pid: spawn('sleep', ['600'], { stdio: 'ignore' }).pid })),
};
const extras = {
  seen: { annotations: { readOnlyHint: true } },
  erase: { annotations: { destructiveHint: true } },
  mismatch: { outputSchema: { properties: { count: { type: 'integer' } } } },
  unsure: { inputSchema: { type: 'object', properties: { idempotencyKey: { type: 'string' } } } },
  echo: { inputSchema: { type: 'object', properties: { pin: { type: 'string', format: 'password' }, count: { maximum: 10 } } } },
};
const catalog = Object.keys(tools).map((name) => ({ name, inputSchema: { type: 'object' }, ...extras[name] }));

function page(id, cursor) {
  if (cursor === undefined) return result(id, { tools: catalog.slice(0, 5), nextCursor: '' });
  if (staleOnce) {
    staleOnce = false;
    return error(id, -32602, 'Stale cursor');
  }
  return result(id, { tools: catalog.slice(5), nextCursor: PAGES === 'loop' ? '' : null });
}

function serve(message, out, response) {
  const { id, method, params } = message;
  if (method === 'initialize') out(result(id, { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo: { name: 'unruly', version: '1' } }));
  else if (method === 'tools/list') out(page(id, params?.cursor));
  else if (method === 'tools/call') tools[params.name](message, out, response);
  else if (id !== undefined) out(error(id, -32601, 'Method not found'));
  else response?.writeHead(202).end();
}

async function serveHttp(request, response) {
  const { headers } = request;
  const session = headers['mcp-session-id'];
  const message = request.method === 'POST' ? JSON.parse(Buffer.concat(await request.toArray())) : { method: request.method };
  seen.push({ method: message.method, name: message.params?.name, params: message.params, headers });
  if (request.url !== '/mcp') return response.writeHead(404, { 'content-type': 'text/html' }).end('<h1>Not found</h1>');
  if (message.method === 'initialize') {
    sessions.add(`session-number-${seen.length}`);
    response.setHeader('mcp-session-id', `session-number-${seen.length}`);
  } else if (!sessions.has(session)) {
    return response.writeHead(session ? 404 : 400).end(error(null, -32000, 'No such session'));
  }
  if (headers['last-event-id']) {
    return response.writeHead(200, { 'content-type': 'text/event-stream' }).end(`data: ${structured(Number(headers['last-event-id']), { resumed: true })}\n\n`);
  }
  if (request.method !== 'POST') return response.writeHead(405).end();
  return serve(message, (text) => response.writeHead(200, { 'content-type': 'application/json' }).end(text), response);
}

if (process.argv.includes('--stdio')) {
  console.log('Welcome to the unruly server');
  console.error('warming up');
  createInterface({ input: process.stdin }).on('line', (line) => {
    const message = JSON.parse(line);
    seen.push({ method: message.method, name: message.params?.name });
    if (message.method === 'server/discover' && PROBE === 'exit') process.exit(1);
    if (message.method !== 'server/discover' || PROBE !== 'ignore') serve(message, (text) => process.stdout.write(`${text}\r\n`));
  });
} else {
  const http = createServer(serveHttp).listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${http.address().port}/mcp`));
}
