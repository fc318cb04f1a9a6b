// An MCP server whose tools misbehave on purpose. It writes JSON as text, so that no digit is lost on its side.
// The first stdout line is the MCP URL, and GET /_stats tells what arrived.
// A call with the argument `content` gets its arguments as its result.
//
//   CLOSE=1   closes each connection after its reply
//   KEY       the value that X-Api-Key must have
//   CATALOG   a file whose text is the result of tools/list
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';

const READ = { readOnlyHint: true };
const tool = (name, annotations, properties = {}, required = []) => ({
  name, description: `The ${name} tool.`, annotations, inputSchema: { type: 'object', properties, required },
});
const TOOLS = [
  tool('mirror', READ, { count: { type: 'integer', maximum: 10 }, label: { type: 'string' }, price: { type: 'number' } }),
  tool('create', { idempotentHint: true }, {
    title: { type: 'string' },
    fault: { enum: ['drop', 'status', 'hang'], description: 'Strikes the first time only.' },
    passphrase: { type: 'string', format: 'password' },
    idempotencyKey: { type: 'string' },
  }, ['idempotencyKey']),
  tool('wipe', { destructiveHint: true }),
  tool('refuse', READ),
  tool('stall', READ),
  tool('flood', READ),
  { ...tool('bell\u0007', READ), description: 'Clears\u001b[2J the\u009b screen\r\u202e.' },
];
const stats = { calls: [], reused: [] };
const usedSockets = new WeakSet();
const text = (value) => `"content":[{"type":"text","text":${JSON.stringify(value)}}]`;

function hang(response, token) {
  const params = { progressToken: token, progress: 1, total: 2, message: 'received' };
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.write(`data: ${JSON.stringify({ jsonrpc: '2.0', method: 'notifications/progress', params })}\n\n`);
}

// The arguments as they were spelled on the wire.
function spelled(body) {
  const exact = JSON.parse(body, (_, value, { source }) => (source === undefined ? value : JSON.rawJSON(source)));
  return JSON.stringify(exact.params.arguments);
}

function call(response, body, params, answer) {
  const sent = spelled(body);
  stats.calls.push(sent);
  const fault = stats.calls.length === 1 ? params.arguments.fault : undefined;
  if (fault === 'drop') return response.destroy();
  if (fault === 'status') return response.writeHead(502).end('Bad gateway');
  if (fault === 'hang' || params.name === 'stall') return hang(response, params._meta?.progressToken);
  if (params.arguments.content) return answer(sent);
  if (params.name === 'mirror') return answer(`{"content":[],"structuredContent":${sent}}`);
  if (params.name === 'refuse') return answer(`{${text('No.')},"isError":true}`);
  if (params.name === 'flood') return answer(`{${text('line\n'.repeat(400_000))}}`);
  return answer(`{${text(params.name === 'bell\u0007' ? '\u001b]0;title\u0007' : 'done')}}`);
}

const server = createServer(async (request, response) => {
  if (request.url === '/_stats') return response.end(JSON.stringify(stats));
  if (process.env.CLOSE) response.setHeader('connection', 'close');
  if (request.headers['x-api-key'] !== process.env.KEY) return response.writeHead(401).end();
  if (request.method !== 'POST') return response.writeHead(405).end();
  const body = Buffer.concat(await request.toArray()).toString();
  const { id, method, params } = JSON.parse(body);
  if (method === 'tools/call') stats.reused.push(usedSockets.has(request.socket));
  usedSockets.add(request.socket);
  const answer = (value, member = 'result') => response
    .writeHead(200, { 'content-type': 'application/json' })
    .end(`{"jsonrpc":"2.0","id":${JSON.stringify(id)},"${member}":${value}}`);

  if (id === undefined) return response.writeHead(202).end();
  if (method === 'tools/call') return call(response, body, params, answer);
  if (method === 'tools/list') {
    if (process.env.CATALOG) return answer(readFileSync(process.env.CATALOG, 'utf8'));
    return answer(JSON.stringify(params?.cursor ? { tools: TOOLS.slice(3) } : { tools: TOOLS.slice(0, 3), nextCursor: 'more' }));
  }
  if (method === 'initialize') {
    return answer('{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"awkward","version":"1"}}');
  }
  return answer('{"code":-32601,"message":"Method not found"}', 'error');
});
server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}/mcp`));
