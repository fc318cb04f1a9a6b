// A server of the 2026-07-28 revision alone, on the official SDK. With --stdio it speaks on its standard streams;
// otherwise it listens on a free port of 127.0.0.1 and prints its URL.
import { createServer } from 'node:http';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { completable, createMcpHandler, inputRequired, McpServer } from '@modelcontextprotocol/server';
import { InMemoryTaskStore, TasksExtension } from '@modelcontextprotocol/server/ext/tasks';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';

const NOTE = 'note://today';
const overStdio = process.argv.includes('--stdio');
const store = new InMemoryTaskStore();
const state = { reads: 0, stopped: 0 };
const text = (value) => ({ content: [{ type: 'text', text: typeof value === 'string' ? value : JSON.stringify(value) }] });
const askName = () => inputRequired.elicit({
  message: 'Who are you?',
  requestedSchema: { type: 'object', properties: { name: { type: 'string', default: 'Ada' } } },
});
const stopped = (signal) => new Promise((resolve) => signal.addEventListener('abort', () => resolve(++state.stopped)));

function addTools(server, tasks) {
  const tool = (name, shape, run) => server.registerTool(name, { inputSchema: z.object(shape) }, run);
  tool('route', { region: z.string().meta({ 'x-mcp-header': 'Region' }) }, ({ region }) => text(region));
  tool('state', {}, () => text(state));
  tool('interview', {}, (_, { mcpReq }) => mcpReq.inputResponses ? text(mcpReq.inputResponses) : inputRequired({
    inputRequests: {
      name: askName(),
      roots: inputRequired.listRoots(),
      page: inputRequired.elicitUrl({ message: 'Open this', url: 'http://127.0.0.1/approve' }),
      poem: inputRequired.createMessage({ messages: [{ role: 'user', content: { type: 'text', text: 'A poem' } }], maxTokens: 9 }),
    },
  }));
  tool('wait', {}, async (_, { mcpReq }) => {
    await mcpReq.log('warning', 'waiting');
    await mcpReq.notify({ method: 'notifications/progress', params: { progressToken: mcpReq._meta.progressToken, progress: 1 } });
    return text(await stopped(mcpReq.signal));
  });
  tool('research', { endless: z.boolean() }, async ({ endless }, context) => {
    const created = await tasks.create(context, { pollIntervalMs: 20 });
    const task = store.handle(created.taskId);
    await task.status('digging');
    if (endless) stopped(task.signal);
    else task.requireInput({ name: askName() }).then((answers) => task.complete(text(answers.name.content.name)));
    return created;
  });
  tool('touch', {}, async () => {
    if (overStdio) {
      server.sendToolListChanged();
      await server.server.sendResourceUpdated({ uri: NOTE });
    } else {
      handler.notify.toolsChanged();
      handler.notify.resourceUpdated(NOTE);
    }
    return text('touched');
  });
}

function makeServer() {
  const tasks = new TasksExtension(store);
  const server = new McpServer({ name: 'modern', version: '1.0.0' }, {
    extensions: [tasks],
    capabilities: { logging: {}, resources: { subscribe: true } },
  });
  addTools(server, tasks);
  server.registerResource('note', NOTE, { cacheHint: { ttlMs: 600_000, cacheScope: 'private' } },
    () => ({ contents: [{ uri: NOTE, text: `read ${++state.reads}` }] }));
  server.registerPrompt('greet', { argsSchema: z.object({ name: completable(z.string(), (typed) => [`${typed}da`]) }) },
    ({ name }) => ({ messages: [{ role: 'user', content: { type: 'text', text: `Hello ${name}` } }] }));
  return server;
}

const handler = createMcpHandler(makeServer, { legacy: 'reject' });
if (overStdio) {
  serveStdio(makeServer, { legacy: 'reject' });
} else {
  const http = createServer(toNodeHandler(handler));
  http.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${http.address().port}/mcp`));
}
