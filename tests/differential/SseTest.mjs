// HTTP+SSE servers that do odd things. runner.mjs says what a row means.
import { event } from './odd-server.mjs';
import { compare } from './runner.mjs';

const atStream = (verb, act) => (x) => x.url.pathname === '/api/sse' && x.verb === verb && act(x);
const naming = (endpoint) => atStream('GET', (x) => x.openOldStream(endpoint(x)));
const atMessages = (act) => (x) => x.url.pathname === '/api/messages' && act(x);

const rows = {
  'a plain server': {},
  'POST gets 404': { quirk: atStream('POST', (x) => x.reply(404, 'Cannot POST')) },
  'POST gets 403': { quirk: atStream('POST', (x) => x.reply(403, { message: 'Missing Authentication Token' })) },
  'POST gets 415': { quirk: atStream('POST', (x) => x.reply(415)) },
  'POST gets 500': { quirk: atStream('POST', (x) => x.reply(500, 'Internal error')) },
  'POST opens a stream too': { quirk: atStream('POST', (x) => x.open().write('event: endpoint\ndata: /api/messages?session=0\n\n') || true) },
  'a whole URL as the endpoint': { quirk: naming((x) => `${x.url.origin}/api/messages`) },
  'a relative endpoint': { quirk: naming(() => 'messages?session=1') },
  'a query as the endpoint': {
    quirk: (x) => (x.query.has('session') ? !(x.url.pathname = '/api/messages') : naming(() => '?session=1')(x)),
  },
  'comments and a notice before the endpoint': {
    quirk: atStream('GET', (x) => x.openOldStream('', `: hi\r\n\r\n${event({ jsonrpc: '2.0', method: 'sse/connection' })}event:endpoint\r\ndata:/api/messages \r\n\r\n`)),
  },
  'an endpoint on another origin': { sdkFails: true, fault: 'sse-endpoint-wrong', quirk: naming((x) => `http://localhost:${x.url.port}/api/messages`) },
  'an endpoint without the path of its proxy': { sdkFails: true, fault: 'sse-endpoint-wrong', quirk: naming(() => '/messages?session=1') },
  'an endpoint that is nowhere': { sdkFails: true, refused: { says: /names \S*\/nowhere.*HTTP 404/s }, quirk: naming(() => '/nowhere') },
  'an endpoint that is nowhere, on another origin': {
    sdkFails: true, refused: { says: /names http:\/\/localhost:\d+\/nowhere.*another origin/s }, quirk: naming((x) => `http://localhost:${x.url.port}/nowhere`),
  },
  'an endpoint that redirects to a trailing slash': {
    quirk: (x) => (x.url.pathname === '/api/messages/' ? !(x.url.pathname = '/api/messages') : atMessages(() => x.reply(307, '', { location: '/api/messages/' }))(x)),
  },
  'messages get 200 with a receipt': { quirk: atMessages((x) => x.reply(200, x.result({ status: 'accepted' })) && (!x.asks || x.send(x.answer()))) },
  'messages get a reply that never ends': { quirk: atMessages((x) => x.open({}) && (!x.asks || x.send(x.answer()))) },
  'pings as messages': { quirk: (x) => void x.state.events?.write('data: ping\n\n') },
  'an id in quotes': { fault: 'id-as-text', quirk: atMessages((x) => x.asks && x.send({ ...x.answer(), id: String(x.id) })) },
  'a load balancer wants its cookie back': {
    sdkFails: true, fault: 'sticky-cookie', quiet: true,
    quirk: (x) => (x.verb === 'GET' ? !x.response.setHeader('set-cookie', 'NODE=one; Path=/') : atMessages(() => x.headers.cookie !== 'NODE=one' && x.reply(404, 'Unknown session'))(x)),
  },
};

compare('HTTP+SSE', Object.fromEntries(Object.entries(rows).map(([name, row]) => [name, { carrier: 'sse', ...row }])));
