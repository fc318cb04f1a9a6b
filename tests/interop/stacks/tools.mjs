// The tools of every stack, on the official SDK. See ledger.mjs.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import { z } from 'zod';

const textResult = (text) => ({ content: [{ type: 'text', text }] });
let notes = 0;

export function toolServer(name, isListed = () => true) {
  const server = new McpServer({ name, version: '1.0.0' });
  const add = (tool, description, annotations, run) => {
    const added = server.registerTool(tool, { description, annotations, inputSchema: { text: z.string() } }, run);
    if (!isListed(tool)) added.disable();
  };
  add('echo', 'Returns its text.', { readOnlyHint: true }, ({ text }) => textResult(text));
  add('add_note', 'Adds a note, and returns its number.', { destructiveHint: false }, () => textResult(`note ${++notes}`));
  return server;
}

export async function answerStatelessly(server, request) {
  if (request.method !== 'POST') return new Response(null, { status: 405 });
  const transport = new WebStandardStreamableHTTPServerTransport({ sessionIdGenerator: undefined, enableJsonResponse: true });
  await server.connect(transport);
  return transport.handleRequest(request);
}
