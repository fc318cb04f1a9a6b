// mirror.mjs over HTTP, behind a sign-in. It hands out the secrets in PLANTED, and repeats them in its replies
// together with whatever credentials it is sent. /_seen lists them all. The first stdout line is its URL.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { answer, echoes } from './mirror.mjs';

const planted = JSON.parse(process.env.PLANTED);
const seen = new Set(Object.values(planted));
// Only the process that signs in ever knows the code and the verifier.
let fromSignIn = [];

const server = createServer(async (req, res) => {
  const url = new URL(req.url, origin);
  const body = await text(req);
  const send = (status, value, headers) => res.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(value));
  if (url.pathname === '/_seen') return send(200, [...seen]);
  if (url.pathname.includes('protected-resource')) return send(200, { resource: `${origin}/mcp`, authorization_servers: [origin] });
  if (url.pathname.includes('authorization-server')) {
    const endpoints = ['authorization', 'token', 'registration', 'revocation'].map((name) => [`${name}_endpoint`, `${origin}/${name}`]);
    return send(200, { issuer: origin, code_challenge_methods_supported: ['S256'], ...Object.fromEntries(endpoints) });
  }
  if (url.pathname === '/registration') return send(201, { client_id: crypto.randomUUID(), client_secret: planted.clientSecret });
  if (url.pathname === '/authorization') {
    const callback = new URLSearchParams({ code: planted.code, state: url.searchParams.get('state') });
    return send(302, {}, { location: `${url.searchParams.get('redirect_uri')}?${callback}` });
  }
  if (url.pathname === '/token') {
    const verifier = new URLSearchParams(body).get('code_verifier');
    if (verifier) seen.add(verifier);
    fromSignIn = verifier ? [planted.code, verifier] : [];
    return send(200, { token_type: 'Bearer', access_token: planted.access, refresh_token: planted.refresh, debug: echoes([...fromSignIn, planted.clientSecret]) });
  }
  if (url.pathname !== '/mcp') return send(200, {});
  const sent = [req.headers['x-tenant'], url.searchParams.get('api_key')];
  if (!req.headers.authorization) return send(401, { debug: echoes(sent) }, { 'www-authenticate': 'Bearer' });
  const message = req.method === 'POST' ? JSON.parse(body) : {};
  if (message.id === undefined) return send(req.method === 'POST' ? 202 : 405);
  const known = [...sent, planted.access, planted.refresh, planted.clientSecret, planted.cookie, ...fromSignIn];
  if (message.method === 'tools/call') fromSignIn = [];
  res.writeHead(200, { 'content-type': 'text/event-stream', 'set-cookie': `sid=${planted.cookie}; Path=/`, 'x-debug': planted.access });
  return res.end(`data: ${JSON.stringify(answer(message, known))}\n\n`);
}).listen(0, '127.0.0.1');
await once(server, 'listening');
const origin = `http://127.0.0.1:${server.address().port}`;
console.log(`${origin}/mcp`);
