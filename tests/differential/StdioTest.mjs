// stdio servers that do odd things. runner.mjs says what a row means.
import { setTimeout as sleep } from 'node:timers/promises';
import { join } from './odd-server.mjs';
import { compare } from './runner.mjs';

// Longer than MCP Desk waits for the answer to server/discover.
const SLOW_START_MS = 2500;

const probes = (x) => x.rpc === 'server/discover';
const writing = (bytes) => (x) => x.asks && (x.stream.write(bytes(x)) || true);
const framed = (headers, body) => join(`Content-Length: ${Buffer.byteLength(body)}\r\n${headers}\r\n`, body);
// Only the first start is slow, as with npx.
const startsSlowly = (then) => async (x) => {
  await (x.server.started ??= sleep(SLOW_START_MS));
  return then(x);
};

const rows = {
  'a plain server': {},
  'a slow start': { quirk: startsSlowly(() => false) },
  'discover: invalid parameters': { quirk: (x) => probes(x) && x.send(x.error(-32602, 'Invalid request parameters')) },
  'discover: an error with no id': { warns: /wrong id/, quirk: (x) => probes(x) && x.send(x.error(-32600, 'Invalid Request', { id: null })) },
  'discover: ignored': { fault: 'discover-ignored', quirk: probes },
  'discover: it exits': { fault: 'discover-fatal', quirk: (x) => probes(x) && x.stream.destroy() },
  'discover: it starts slowly, and exits': { fault: 'discover-fatal', quirk: startsSlowly((x) => probes(x) && x.stream.destroy()) },
  'discover: it refuses, and exits': { fault: 'discover-fatal', quirk: (x) => probes(x) && x.send(x.error(-32600, 'Expected initialize')) && x.stream.end() },
  'discover: it refuses all that follows': {
    fault: 'discover-fatal', quirk: (x) => (x.state.upset ||= probes(x)) && x.asks && x.send(x.error(-32600, 'The first message must be initialize')),
  },
  'a newer version is refused': {
    sdkFails: true, fault: 'version-refused',
    quirk: (x) => x.rpc === 'initialize' && x.message.params.protocolVersion !== '2024-11-05' && x.send(x.error(-32602, 'Unsupported protocol version; use 2024-11-05')),
  },
  'CRLF and blank lines': { quirk: writing((x) => join('\r\n\r\n', x.answer(), '\r\n')) },
  'a banner, and logs as JSON': { warns: /no message/, quirk: writing((x) => join('Server ready\n{"level":"info","id":1}\n', x.answer(), '\n')) },
  'a log of HTTP headers': { warns: /no message/, quirk: writing((x) => join('Content-Length: 4000\r\n\r\n', x.answer(), '\n')) },
  'an answer to each notification': { warns: /wrong id/, quirk: (x) => x.id === undefined && x.send(x.error(-32601, 'Method not found', { id: null })) },
  'each answer twice': { warns: /twice/, quirk: writing((x, answer = x.answer()) => join(answer, '\n', answer, '\n')) },
  'a notice and a question before the handshake ends': {
    quirk: (x) => x.rpc === 'initialize' && !(x.send({ jsonrpc: '2.0', method: 'notifications/tools/list_changed' }) && x.send({ jsonrpc: '2.0', id: x.id, method: 'ping' })),
  },
  'Latin-1': { fault: 'not-utf8', quirk: writing((x) => Buffer.from(`${JSON.stringify(x.answer()).replace(/noted|"odd/, '$& caf\xe9')}\n`, 'latin1')) },
  'a lone surrogate': { quirk: writing((x) => `${JSON.stringify(x.answer()).replace('noted', 'noted \\ud83d')}\n`) },
  'an id in quotes': { fault: 'id-as-text', quirk: (x) => x.asks && x.send({ ...x.answer(), id: String(x.id) }) },
  'an id with a fraction': { quirk: writing((x) => `${JSON.stringify(x.answer()).replace(/"id":\d+/, '$&.0')}\n`) },
  'Content-Length framing': { sdkFails: true, fault: 'content-length-framing', quirk: writing((x) => framed('', JSON.stringify(x.answer()))) },
  'Content-Length framing with a type, around indented JSON': {
    sdkFails: true, fault: 'content-length-framing', quirk: writing((x) => framed('Content-Type: application/json\r\n', JSON.stringify(x.answer(), null, 2))),
  },
};

compare('stdio', Object.fromEntries(Object.entries(rows).map(([name, row]) => [name, { carrier: 'stdio', ...row }])));
