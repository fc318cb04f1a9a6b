// A careless stdio server. Each call gives back its arguments, and the variables named in its `env` argument, in
// every encoding in which a server might repeat them; with `fail`, as an error. Its argument is a file of tools.
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const tools = process.argv[2] ? JSON.parse(readFileSync(process.argv[2], 'utf8')) : [
  { name: 'look', inputSchema: { type: 'object' }, annotations: { readOnlyHint: true } },
  { name: 'log_in', inputSchema: { type: 'object', properties: { phrase: { type: 'string', format: 'password' } } } },
];

export function echoes(values) {
  return values.flatMap((value) => [
    value,
    `Rejected: ${value}.`,
    `https://example.test/?next=${encodeURIComponent(value)}`,
    Buffer.from(`user:${value}`).toString('base64'),
    JSON.stringify({ outer: JSON.stringify({ inner: value }) }),
  ]);
}

export function answer({ id, method, params }, known = []) {
  const reply = (member) => ({ jsonrpc: '2.0', id, ...member });
  if (method === 'initialize') {
    return reply({ result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'mirror', version: '1' } } });
  }
  if (method === 'tools/list') return reply({ result: { tools } });
  if (method !== 'tools/call') return reply({ error: { code: -32601, message: 'Unknown method' } });
  const { env = [], fail, phrase } = params.arguments;
  const seen = echoes([...known, ...env.map((name) => process.env[name]), ...(phrase ? [phrase] : [])]);
  if (import.meta.main) console.error(seen.join('\n'));
  if (fail) return reply({ error: { code: -32602, message: seen.join(' '), data: seen } });
  return reply({ result: { content: [{ type: 'text', text: JSON.stringify(seen) }], structuredContent: { arguments: params.arguments, seen } } });
}

if (import.meta.main) {
  for await (const line of createInterface({ input: process.stdin })) {
    const message = JSON.parse(line);
    if (message.id !== undefined && message.method) console.log(JSON.stringify(answer(message)));
  }
}
