// Streamable HTTP servers that do odd things. runner.mjs says what a row means.
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { EVENTS_TYPE, JSON_TYPE, NOTE, event, join } from './odd-server.mjs';
import { compare } from './runner.mjs';

const on = (rpc, act) => (x) => x.rpc === rpc && act(x);
const onRequests = (act) => (x) => x.asks && act(x);
const onProbe = (act) => on('server/discover', act);
const never = () => true;
const latin1 = (message) => Buffer.from(JSON.stringify(message).replace(/noted|"odd/, '$& caf\xe9'), 'latin1');
const packed = (encoding, pack) => onRequests((x) => x.reply(200, pack(join(x.answer())), { ...JSON_TYPE, 'content-encoding': encoding }));

// Gives each handshake a session, which `act` may then look at as `x.session`.
const inSession = (act) => (x) => {
  x.session = x.headers['mcp-session-id'];
  if (x.rpc === 'initialize') x.response.setHeader('mcp-session-id', (x.state.live = `session-${process.hrtime.bigint()}`));
  return act(x);
};

// Restarts once, just before the first `rpc`, and refuses the sessions from before.
const restarting = (rpc, refuse) => inSession((x) => {
  if (x.rpc === rpc && !x.state.restarted) Object.assign(x.state, { restarted: true, live: undefined });
  return x.session && x.session !== x.state.live && refuse(x);
});

const offered = (x) => x.message.params.protocolVersion;

compare('the first greeting', {
  'a plain server': {},
  'discover: 400 for want of a session': { quirk: onProbe((x) => x.reply(400, x.error(-32000, 'Bad Request: No valid session ID provided', { id: null }))) },
  'discover: 404': { quirk: onProbe((x) => x.reply(404, 'Not found')) },
  'discover: 500 with a page': { quirk: onProbe((x) => x.reply(500, '<h1>Oops</h1>', { 'content-type': 'text/html' })) },
  'discover: 202 and nothing': { quirk: onProbe((x) => x.reply(202)) },
  'discover: an empty result': { quirk: onProbe((x) => x.send(x.result({}))) },
  'discover: an error code of 2026 that means something else': { quirk: onProbe((x) => x.send(x.error(-32020, 'Not allowed'))) },
  'discover: a version error that lists none': { quirk: onProbe((x) => x.reply(400, x.error(-32022, 'No'))) },
  'discover: 401': { fault: 'discover-refused', quirk: onProbe((x) => x.reply(401, 'unknown method')) },
  'discover: 403': { fault: 'discover-refused', quirk: onProbe((x) => x.reply(403, { message: 'Forbidden' })) },
  'discover: 403 as a JSON-RPC error': { fault: 'discover-refused', quirk: onProbe((x) => x.reply(403, x.error(-32001, 'Method is not allowed'))) },
  'discover: 401 for a good token': { setup: () => {}, fault: 'discover-refused', unseen: true, quirk: onProbe((x) => x.reply(401, '', x.server.provider.challenge)) },
  'discover: no reply': { fault: 'discover-ignored', quirk: onProbe(never) },
  'discover: a stream that stays silent': { fault: 'discover-ignored', quirk: onProbe((x) => x.open()) },
  'discover: the connection is dropped': { fault: 'discover-fatal', quirk: onProbe((x) => x.response.destroy()) },

  'a newer version gets a plain 400 with a list': {
    sdkFails: true, fault: 'version-refused',
    quirk: on('initialize', (x) => offered(x) > '2025-06-18' && x.reply(400, 'Unsupported protocol version (supported versions: 2025-06-18, 2025-03-26)')),
  },
  'a newer version gets an error with a list': {
    sdkFails: true, fault: 'version-refused',
    quirk: on('initialize', (x) => offered(x) !== '2024-11-05' && x.send(x.error(-32602, 'Unsupported protocol version', { data: { supported: ['2024-11-05'], requested: offered(x) } }))),
  },
  'a newer version gets an error with no list': {
    sdkFails: true, fault: 'version-refused',
    quirk: on('initialize', (x) => offered(x) !== '2024-11-05' && x.reply(400, { error: 'bad protocolVersion' })),
  },
  'a newer version is agreed, and then refused as a header': {
    sdkFails: true, fault: 'version-refused',
    quirk: (x) => (x.rpc === 'initialize' ? x.send(x.answer({ protocolVersion: offered(x) }))
      : x.headers['mcp-protocol-version'] > '2025-03-26' && x.reply(400, 'Unsupported MCP-Protocol-Version')),
  },
  'every version is refused': {
    sdkFails: true, refused: { says: /Unsupported protocol version.*MCP Desk speaks/s },
    quirk: onRequests((x) => x.reply(400, 'Unsupported protocol version (supported versions: 1.0)')),
  },
  'a newer capability is refused': {
    fault: 'greeting-refused',
    quirk: on('initialize', (x) => x.message.params.capabilities.elicitation?.form && x.reply(500, 'Unrecognized field "form"')),
  },
  'a title in clientInfo is refused': {
    fault: 'greeting-refused', quirk: on('initialize', (x) => x.message.params.clientInfo.title && x.send(x.error(-32602, 'Invalid params'))),
  },
  'the version 2024-10-07': { fault: 'draft-version', quirk: on('initialize', (x) => x.send(x.answer({ protocolVersion: '2024-10-07' }))) },
  'no capabilities are declared': { quirk: on('initialize', (x) => x.send(x.answer({ capabilities: {} }))) },
  'initialized gets 200 with a body': { quirk: on('notifications/initialized', (x) => x.reply(200, { jsonrpc: '2.0', id: null, result: {} })) },
  'initialized gets 204': { quirk: on('notifications/initialized', (x) => x.reply(204)) },
  'initialized gets a stream that stays open': { quirk: on('notifications/initialized', (x) => x.open()) },
  'initialized gets 404': { sdkFails: true, quirk: inSession(on('notifications/initialized', (x) => x.reply(404))) },
});

compare('sessions', {
  'GET gets 400': { quirk: inSession((x) => x.verb === 'GET' && x.reply(400, 'Bad Request')) },
  'GET gets 401': { quirk: inSession((x) => x.verb === 'GET' && x.reply(401)) },
  'GET gets a page': { quirk: inSession((x) => x.verb === 'GET' && x.reply(200, '<p>Hello</p>', { 'content-type': 'text/html' })) },
  'GET gets no reply': { quirk: inSession((x) => x.verb === 'GET') },
  'GET and DELETE are dropped': { quirk: inSession((x) => x.verb !== 'POST' && x.response.destroy()) },
  'the id comes with the first notification': {
    fault: 'session-changed',
    quirk: (x) => (x.rpc === 'notifications/initialized' ? x.reply(202, '', { 'mcp-session-id': 'late' })
      : x.rpc?.startsWith('tools/') && x.headers['mcp-session-id'] !== 'late' && x.reply(400, 'Who are you?')),
  },
  'the id changes with the list': {
    fault: 'session-changed',
    quirk: inSession((x) => {
      if (x.rpc === 'tools/list') x.response.setHeader('mcp-session-id', 'second');
      return x.rpc === 'tools/call' && x.session !== 'second' && x.reply(400, 'That was the old id');
    }),
  },
  'lost as 404': { sdkFails: true, quirk: restarting('tools/call', (x) => x.reply(404, x.error(-32001, 'Session not found', { id: null }))) },
  'lost as 400 before the list': {
    sdkFails: true, fault: 'session-lost-as-400', quirk: restarting('tools/list', (x) => x.reply(400, x.error(-32000, 'Invalid or expired session'))),
  },
  'lost as 400, as in the reference server': {
    sdkFails: true, fault: 'session-lost-as-400', unseen: true, quirk: restarting('tools/call', (x) => x.reply(400, x.error(-32000, 'Bad Request: No valid session ID provided'))),
  },
  'lost as "not initialized"': {
    sdkFails: true, fault: 'session-lost-as-400', unseen: true, quirk: restarting('tools/call', (x) => x.reply(400, x.error(-32000, 'Bad Request: Server not initialized', { id: null }))),
  },
  'lost as 401': { sdkFails: true, fault: 'session-lost-as-400', quirk: restarting('tools/list', (x) => x.reply(401, 'Unauthorized: Session not found')) },
  'lost as 410': { sdkFails: true, fault: 'session-lost-as-400', quirk: restarting('tools/list', (x) => x.reply(410, { error: 'Session has expired' })) },
  'lost every time': { sdkFails: true, refused: { says: /Session not found.*one node/s }, quirk: inSession(on('tools/list', (x) => x.reply(404, 'Session not found'))) },
  'a write runs, and then fails with 400 over some other session': {
    sdkFails: true, refused: { says: /Session expired/ }, quirk: inSession(on('tools/call', (x) => x.answer() && x.reply(400, x.error(-32000, 'Session expired')))),
  },
  'a write runs, and then fails with 400 in plain text': {
    sdkFails: true, refused: { says: /Invalid session/ }, quirk: inSession(on('tools/call', (x) => x.answer() && x.reply(400, 'Invalid session'))),
  },
  'a write runs, and then fails with 404': {
    sdkFails: true, refused: { says: /No such customer/ }, quirk: inSession(on('tools/call', (x) => x.answer() && x.reply(404, x.error(-32000, 'No such customer')))),
  },
  'a load balancer wants its cookie back': {
    sdkFails: true, fault: 'sticky-cookie', quiet: true,
    quirk: inSession((x) => {
      if (x.rpc === 'initialize') x.response.setHeader('set-cookie', ['theme=dark; Expires=Wed, 21 Oct 2099 07:28:00 GMT', 'NODE=one; Path=/; HttpOnly']);
      return x.session && !x.headers.cookie?.includes('NODE=one') && x.reply(404, 'Session not found');
    }),
  },
  'bot protection sets a cookie': { quirk: inSession((x) => !x.response.setHeader('set-cookie', '__cf_bm=1; Path=/')) },
});

compare('replies', {
  'events with CRLF, comments, a byte-order mark and no name': { quirk: onRequests((x) => x.reply(200, join('\ufeff: hi\r\n\r\nid: 1\r\ndata:\r\n\r\ndata:', x.answer(), '\r\n\r\n'), EVENTS_TYPE)) },
  'an event on many lines': { quirk: onRequests((x) => x.reply(200, `${JSON.stringify(x.answer(), null, 1).replace(/^/gm, 'data: ')}\n\n`, EVENTS_TYPE)) },
  'other events before the answer': { quirk: onRequests((x) => x.reply(200, join('{}\nevent: ping\ndata: 1\n\ndata: ping\n\ndata: {}\n\n', event(x.answer()), 'data: [DONE]\n\n'), EVENTS_TYPE)) },
  'a stream that stays open after the answer': { quirk: onRequests((x) => x.open().write(event(x.answer())) || true) },
  'a stream that is cut after the answer': { quirk: onRequests((x) => x.open().write(event(x.answer()), () => x.response.socket.end()) || true) },
  'a stream that is resumed after a line that is no message': {
    quirk: (x) => {
      if (x.headers['last-event-id']) return x.reply(200, event(x.state.answer), EVENTS_TYPE);
      return x.rpc === 'tools/call' && (x.state.answer = x.answer()) && x.reply(200, 'id: 1\nretry: 20\ndata: working\n\n', EVENTS_TYPE);
    },
  },
  'a stream that a proxy cuts, and that the server does not resume': {
    sdkFails: true, refused: { says: /stream was cut before the answer.*proxy.*Unknown stream/ },
    quirk: (x) => {
      if (x.headers['last-event-id']) return x.reply(400, 'Unknown stream for event ID');
      return x.rpc === 'tools/call' && x.answer() && x.reply(200, 'id: 1\nretry: 20\ndata:\n\n', EVENTS_TYPE);
    },
  },
  'events labelled as JSON': { sdkFails: true, fault: 'wrong-content-type', quirk: onRequests((x) => x.reply(200, event(x.answer()), JSON_TYPE)) },
  'events with no label, byte by byte, on a stream that stays open': {
    sdkFails: true, fault: 'wrong-content-type',
    quirk: onRequests((x) => {
      const stream = x.open({});
      for (const byte of event(x.answer())) stream.write(Buffer.of(byte));
      return true;
    }),
  },
  'JSON labelled as events': { sdkFails: true, fault: 'wrong-content-type', quirk: onRequests((x) => x.reply(200, x.answer(), EVENTS_TYPE)) },
  'JSON labelled as a page': { sdkFails: true, fault: 'wrong-content-type', quirk: onRequests((x) => x.reply(200, x.answer(), { 'content-type': 'text/html' })) },
  'a label in capitals, with a charset': { quirk: onRequests((x) => x.reply(200, x.answer(), { 'content-type': 'Application/JSON; charset=UTF-8' })) },
  'a last event with no blank line': { sdkFails: true, fault: 'event-unfinished', quirk: onRequests((x) => x.reply(200, join('data: ', x.answer()), EVENTS_TYPE)) },
  'a body with a byte-order mark': { quirk: onRequests((x) => x.send(join('\ufeff', x.answer()))) },
  'an answer in a batch of one': { quirk: onRequests((x) => x.send([x.answer()])) },
  'an answer with 201': { quirk: onRequests((x) => x.reply(201, x.answer())) },
  'an answer with "error": null': { sdkFails: true, quirk: onRequests((x) => x.send({ ...x.answer(), error: null })) },
  'an answer with Latin-1': { fault: 'not-utf8', quirk: onRequests((x) => x.send(latin1(x.answer()))) },
  'an event with Latin-1': { fault: 'not-utf8', quirk: onRequests((x) => x.reply(200, event(latin1(x.answer())), EVENTS_TYPE)) },
  'an id in quotes': { fault: 'id-as-text', quirk: onRequests((x) => x.send({ ...x.answer(), id: String(x.id) })) },
  'an answer on the GET stream': {
    fault: 'answer-elsewhere',
    quirk: inSession(async (x) => {
      x.state.listener ??= Promise.withResolvers();
      if (x.rpc === 'initialize') x.state.listener = Promise.withResolvers();
      if (x.verb === 'GET') x.state.listener.resolve(x.open());
      else if (x.rpc?.startsWith('tools/') && x.reply(202)) (await x.state.listener.promise).write(event(x.answer()));
      return x.response.headersSent;
    }),
  },
  '202 and no stream to answer on': { sdkFails: true, refused: { says: /HTTP 202/ }, quirk: on('tools/list', (x) => x.reply(202)) },
  'a question before the answer to initialize': {
    quirk: (x) => {
      if (x.id === 'asked') x.state.finish();
      if (x.rpc !== 'initialize') return false;
      x.open().write(event({ jsonrpc: '2.0', id: 'asked', method: 'ping' }));
      return (x.state.finish = () => x.response.end(event(x.answer())));
    },
  },
  'a last page with an empty cursor that is refused': {
    fault: 'empty-cursor', quirk: on('tools/list', (x) => x.send(x.message.params?.cursor === '' ? x.error(-32602, 'Invalid cursor') : x.answer({ nextCursor: '' }))),
  },
  'a last page with an empty cursor that is ignored': { warns: /repeated a page's cursor/, quirk: on('tools/list', (x) => x.send(x.answer({ nextCursor: '' }))) },
  'a last page with a null cursor': { sdkFails: true, quirk: on('tools/list', (x) => x.send(x.answer({ nextCursor: null }))) },
  'a last page that is null': {
    fault: 'list-null', quirk: on('tools/list', (x) => x.send(x.answer(x.message.params?.cursor ? { tools: null } : { nextCursor: '2' }))),
  },
  'a tool with no schema beside the good one': { sdkFails: true, quirk: on('tools/list', (x) => x.send(x.answer({ tools: [NOTE, { name: 'bare' }] }))) },
  'a reply that is no JSON': { sdkFails: true, refused: { says: /Not valid JSON/ }, quirk: on('tools/list', (x) => x.send('{"jsonrpc":')) },
  'a 404 from a gateway after the handshake': { sdkFails: true, refused: { says: /HTTP 404/ }, quirk: on('tools/list', (x) => x.reply(404, 'no route')) },
  'a host name that is not allowed': { sdkFails: true, refused: { says: /allowed hosts/ }, quirk: (x) => x.reply(421, 'Invalid Host header') },
  'a wrong path': { sdkFails: true, refused: { says: /Check the URL/ }, quirk: (x) => x.reply(404, 'Not found') },
});

compare('HTTP', {
  'gzip': { quirk: packed('gzip', gzipSync) },
  'deflate, unasked': { quirk: packed('deflate', deflateSync) },
  'deflate with no header, unasked': { quirk: packed('deflate', deflateRawSync) },
  'Brotli, unasked': {
    refused: { says: /packed as br/, because: 'MCP Desk gives a server\'s bytes to no decompressor but zlib' }, quirk: packed('br', brotliCompressSync),
  },
  'an encoding that is none': { quirk: packed('utf-8', (bytes) => bytes) },
  'each connection is closed': { quirk: (x) => !x.response.setHeader('connection', 'close') },
  'HTTP/1.0 with no length': { quirk: onRequests((x) => x.response.socket.end(join('HTTP/1.0 200 OK\r\nContent-Type: application/json\r\n\r\n', x.answer()))) },
  'early hints': {
    refused: { says: /interim reply/, because: 'The true reply is then lost, and getting it would mean sending the request again', onOldQtOnly: true },
    quirk: (x) => x.response.writeEarlyHints({ link: '</a.css>; rel=preload' }),
  },
  '307 to a trailing slash': { quirk: (x) => (x.url.pathname === '/mcp' ? x.reply(307, '', { location: '/mcp/' }) : !(x.url.pathname = '/mcp')) },
  '307 to another origin': {
    sdkFails: true, refused: { says: /redirects \(HTTP 307\) to http:\/\/localhost/ }, quirk: (x) => x.reply(307, '', { location: `http://localhost:${x.url.port}/mcp` }),
  },
});
