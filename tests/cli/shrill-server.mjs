// An MCP server with terminal controls in every text that it may choose, and with names of every width.
// With the argument "stdio" it uses those streams. Otherwise the first stdout line is its MCP URL, and /broken and
// /locked fail with controls in their headers and bodies.
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';

const N = 'x\u001b]0;title\u0007\u001b[2J\u009b\u007f\r\b\u202ey';
const HEADER = 'x\u009b2J';
const text = { type: 'text', text: N };
const about = { title: N, description: N };
const inputSchema = { type: 'object', properties: { [N]: { ...about, enum: [N], default: N }, pick: { enum: [N], pattern: `(${N}` } } };
const tool = (name, description = N) => ({ name, title: N, description, inputSchema, annotations: { readOnlyHint: true } });
const RESULTS = {
  initialize: {
    protocolVersion: '2025-11-25',
    capabilities: { tools: {}, prompts: {}, resources: {}, completions: {}, logging: {}, [N]: {} },
    serverInfo: { name: N, version: N },
    instructions: N,
  },
  'tools/list': {
    tools: [tool(N), tool('speak'), tool('fail'), tool('検索', 'cell'), tool('cafe\u0301', 'cell'), tool('🚀', 'cell'), tool('long', '語\u0301'.repeat(200))],
  },
  'tools/call': { content: [text, { type: 'resource_link', uri: N, name: N }, { type: N }], structuredContent: { [N]: N } },
  'prompts/list': { prompts: [{ name: 'greet', ...about, arguments: [{ name: N }] }] },
  'prompts/get': { messages: [{ role: N, content: text }] },
  'resources/list': { resources: [{ uri: `a:${N}`, name: N, mimeType: N, ...about }] },
  'resources/templates/list': { resourceTemplates: [{ uriTemplate: `a:{b}${N}`, name: N }] },
  'resources/read': { contents: [{ uri: N, text: N }] },
  'completion/complete': { completion: { values: [N] } },
};

function messagesFor({ id, method, params }) {
  if (id === undefined) return [];
  const result = params?.name === 'fail' ? undefined : RESULTS[method];
  const notes = [
    { method: 'notifications/message', params: { level: 'error', logger: N, data: N } },
    { method: 'notifications/progress', params: { progressToken: params?._meta?.progressToken, progress: 1, message: N } },
  ];
  const answer = result ? { id, result } : { id, error: { code: -32601, message: N, data: N } };
  return [...(method === 'tools/call' ? notes : []), answer].map((message) => JSON.stringify({ jsonrpc: '2.0', ...message }));
}

async function serve(request, response) {
  response.setHeader('x-note', HEADER);
  if (request.url === '/locked') {
    return response.writeHead(401, HEADER, { 'www-authenticate': `Bearer error="${HEADER}", error_description="${HEADER}"` }).end(N);
  }
  if (request.url !== '/mcp') return response.writeHead(500, HEADER, { 'content-type': `text/${HEADER}` }).end(N);
  if (request.method !== 'POST') return response.writeHead(405).end();
  const messages = messagesFor(JSON.parse(Buffer.concat(await request.toArray())));
  response.writeHead(messages.length > 0 ? 200 : 202, { 'content-type': 'text/event-stream' });
  return response.end(messages.map((message) => `data: ${message}\n\n`).join(''));
}

if (process.argv[2] === 'stdio') {
  console.error(N);
  console.log(N);
  for await (const line of createInterface({ input: process.stdin })) messagesFor(JSON.parse(line)).forEach((message) => console.log(message));
} else {
  const server = createServer(serve).listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}/mcp`));
}
