// A stdio server that appends the arguments of each call to received.jsonl in its working folder. While a file named
// `crash` is there, it ends without an answer. `read` gives the content of a file, and also prints it on stderr.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const text = { type: 'string' };
const tools = [
  {
    name: 'send',
    description: 'Set it up with {"user": "demo", "password": "sample-2468"} first.',
    inputSchema: { type: 'object', properties: { content: text, pin: { ...text, writeOnly: true } } },
    annotations: { destructiveHint: false },
  },
  { name: 'read', inputSchema: { type: 'object', properties: { path: text } }, annotations: { readOnlyHint: true } },
];

function call({ name, arguments: given }) {
  appendFileSync('received.jsonl', `${JSON.stringify(given)}\n`);
  const content = name === 'read' ? readFileSync(given.path, 'utf8') : 'Sent.';
  if (name === 'read') console.error(content);
  if (existsSync('crash')) process.exit(1);
  return { content: [{ type: 'text', text: content }] };
}

const answers = {
  initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'witness', version: '1' } }),
  'tools/list': () => ({ tools }),
  'tools/call': call,
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const answer = answers[method] ? { result: answers[method](params) } : { error: { code: -32601, message: 'Unknown method' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
}
