// A server on the official SDK with a tool for each thing that the Tools page does. It prints its URL, or with
// --stdio speaks on its standard streams. The tool `received` tells what has arrived so far.
import { createServer } from 'node:http';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';

const READ = { readOnlyHint: true };
const string = { type: 'string' };
const received = [];
const tool = (name, description, properties, required, annotations) =>
  ({ name, description, inputSchema: { type: 'object', properties, required }, annotations });
const tools = [
  tool('list_notes', 'Lists notes, a page at a time.', { cursor: string }, [], READ),
  tool('get_note', 'Reads one note.', { noteId: string }, ['noteId'], READ),
  tool('add_note', 'Adds a note. <b>Markup</b> stays text.', {
    title: string,
    copies: { type: 'integer', maximum: 10, description: 'How many to make.' },
    passphrase: { type: 'string', format: 'password' },
    requestId: { type: 'string', format: 'uuid' },
  }, ['title', 'requestId'], { idempotentHint: true }),
  tool('delete_note', 'Erases a note for good.', { noteId: string }, ['noteId'], { destructiveHint: true }),
  tool('reindex', 'Reports progress, and never ends.', {}, []),
  tool('received', 'Tells what has arrived.', {}, [], READ),
];

async function run({ name, arguments: given, _meta }, { sendNotification, requestInfo }, drop) {
  if (name === 'received') return { received, pid: process.pid, key: requestInfo?.headers['x-api-key'] ?? process.env.NOTES_KEY };
  received.push({ name, ...given });
  if (name === 'list_notes') {
    return given.cursor ? { notes: [{ id: 'n-2', title: 'Second' }] } : { notes: [{ id: 'n-1', title: 'First' }], nextCursor: 'two' };
  }
  if (name === 'reindex') {
    await sendNotification({ method: 'notifications/progress', params: { progressToken: _meta.progressToken, progress: 1, total: 4, message: 'Sorting' } });
    return new Promise(() => {});
  }
  if (given.title === 'lost' && received.filter(({ title }) => title === 'lost').length === 1) drop();
  return { done: name };
}

function serve(transport, drop) {
  const server = new Server({ name: 'notes', version: '1.0.0' }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, extra) => {
    const structuredContent = await run(params, extra, drop);
    return { content: [{ type: 'text', text: JSON.stringify(structuredContent) }], structuredContent };
  });
  return server.connect(transport);
}

if (process.argv.includes('--stdio')) {
  await serve(new StdioServerTransport(), () => process.exit(1));
} else {
  const http = createServer(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(405).end();
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await serve(transport, () => request.socket.destroy());
    return transport.handleRequest(request, response);
  });
  http.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${http.address().port}/mcp`));
}
