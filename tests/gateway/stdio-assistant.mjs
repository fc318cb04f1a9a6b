// The official SDK client as an assistant that knows only stdio. It starts the server that a pasted set-up names,
// with the SDK's own short environment, makes the calls, and prints what it saw.
//
//   node stdio-assistant.mjs SETUP_JSON CALLS_JSON
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { CreateMessageRequestSchema, ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';

const [entry] = Object.values(JSON.parse(process.argv[2]).mcpServers);
const client = new Client({ name: 'stdio-assistant', version: '1.0.0' }, { capabilities: { elicitation: { form: {}, url: {} }, sampling: {} } });
const seen = { results: [], progress: 0 };
client.setRequestHandler(ElicitRequestSchema, () => ({ action: 'accept', content: { name: 'Ada' } }));
client.setRequestHandler(CreateMessageRequestSchema, () => ({ role: 'assistant', model: 'none', content: { type: 'text', text: 'Roses' } }));
await client.connect(new StdioClientTransport(entry));
seen.server = client.getServerVersion().name;
seen.tools = (await client.listTools()).tools.map((tool) => tool.name);
for (const call of JSON.parse(process.argv[3])) {
  const result = client.callTool(call, undefined, { onprogress: () => seen.progress++ });
  seen.results.push(await result.catch((error) => ({ failure: error.message, data: error.data })));
}
await client.close();
console.log(JSON.stringify(seen));
