// MCP servers with one thing wrong each. The first stdout line is a URL: a GET of /NAME there starts the server
// with that fault on a free loopback port, and answers {url, caFile}. Any unknown name gives a healthy server,
// whose /_stats counts what was asked of it. SCRATCH is a folder for certificates.
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import { caFile, certificate } from './certificates.mjs';

const PAGE = '<!doctype html><title>Log in</title><form><input name="user"></form>';
const RESOURCE = '/.well-known/oauth-protected-resource/mcp';
const ISSUER = '/.well-known/oauth-authorization-server';

const json = (status, body, headers) => ({ status, body: JSON.stringify(body), headers: { 'content-type': 'application/json', ...headers } });
const html = (status, headers) => ({ status, body: PAGE, headers: { 'content-type': 'text/html', ...headers } });
const redirect = (status, location) => ({ status, headers: { location } });
const refusal = (error, status = 400) => json(status, { error });
const jwt = (claims) => `e30.${Buffer.from(JSON.stringify(claims)).toString('base64url')}.signature`;
const SILENCE = { silent: true };
const OPEN_STREAM = { status: 200, headers: { 'content-type': 'text/event-stream' }, open: true };
const onMethod = (method, reply) => ({ message }) => (message.method === method ? reply : undefined);

// A fault replaces routes, or changes what the healthy ones say. A route that gives undefined leaves it to them.
const faults = {
  'missing-mcp': { path: '' },
  'site-at-root': { path: '', routes: { '/': () => html(200) } },
  'trailing-slash': { path: '/mcp/' },
  'no-endpoint': { routes: { '/mcp': () => html(404) } },
  'login-page': { routes: { '/mcp': () => html(200) } },
  'rest-api': { routes: { '/mcp': () => json(200, { status: 'ok' }) } },
  'login-redirect': { routes: { '/mcp': () => redirect(302, '/login') } },
  'moved-slash': { routes: { '/mcp': () => redirect(301, '/mcp/') } },
  'kept-slash': { path: '/mcp/', open: true, routes: { '/mcp/': () => redirect(307, '/mcp') } },
  'other-origin': { routes: { '/mcp': ({ inner }) => redirect(307, `${inner}/mcp`) } },
  'bad-gateway': { routes: { '/mcp': () => html(502) } },
  'switched-off': { routes: { '/mcp': () => refusal('temporarily_unavailable', 503) } },
  'rate-limited': { routes: { '/mcp': () => refusal('slow_down', 429) } },
  'bot-wall': { routes: { '/mcp': () => html(403, { 'cf-mitigated': 'challenge' }) } },
  'allowed-hosts': { routes: { '/mcp': () => json(403, { jsonrpc: '2.0', error: { code: -32000, message: 'Invalid Host: mcp.test' }, id: null }) } },
  'basic-auth': { routes: { '/mcp': () => html(401, { 'www-authenticate': 'Basic realm="staging"' }) } },
  'bare-401': { routes: { '/mcp': () => refusal('unauthorized', 401) } },
  'renamed-challenge': { routes: { '/mcp': () => json(401, {}, { 'x-amzn-remapped-www-authenticate': 'Bearer' }) } },
  'challenge-403': { routes: { '/mcp': () => json(403, {}, { 'www-authenticate': 'Bearer' }) } },
  'hanging': { routes: { '/mcp': () => SILENCE } },
  'clock-ahead': { skewSeconds: 1800 },

  'expired-certificate': { tls: { from: -30, until: -2 } },
  'early-certificate': { tls: { from: 2 } },
  'expiring-certificate': { tls: { until: 2 } },
  'other-certificate': { tls: { name: 'DNS:other.test' } },
  'self-signed': { tls: { selfSigned: true } },
  'unknown-issuer': { tls: {}, untrusted: true },
  'https-on-http': { scheme: 'https' },
  'healthy-tls': { tls: {} },
  'closed-port': { closed: true },

  'metadata-login-page': { routes: { [RESOURCE]: () => html(200) } },
  'metadata-404': { routes: { [RESOURCE]: () => html(404) } },
  'metadata-behind-auth': { routes: { [RESOURCE]: () => refusal('unauthorized', 401) } },
  'metadata-broken': { routes: { [RESOURCE]: () => ({ status: 200, body: '{"resource": ' }) } },
  'metadata-absent': { challenge: () => 'Bearer realm="mcp"', routes: { [RESOURCE]: () => html(404) } },
  'proxy-in-challenge': { challenge: ({ inner }) => `Bearer resource_metadata="${inner}${RESOURCE}"` },
  'proxy-in-resource': { resource: ({ inner }) => ({ resource: `${inner}/mcp` }) },
  'other-resource': { resource: ({ origin }) => ({ resource: `${origin}/api` }) },
  'resource-slash': { resource: ({ origin }) => ({ resource: `${origin}/mcp/` }) },
  'no-issuers': { resource: () => ({ authorization_servers: [] }) },

  'issuer-slash': { issuer: ({ origin }) => ({ issuer: `${origin}/` }) },
  'issuer-mismatch': { issuer: ({ inner }) => ({ issuer: inner }) },
  'issuer-login-page': { routes: { [ISSUER]: () => html(200) } },
  'issuer-absent': { routes: { [ISSUER]: () => html(404) } },
  'issuer-misplaced': {
    resource: ({ origin }) => ({ authorization_servers: [`${origin}/auth`] }),
    issuer: ({ origin }) => ({ issuer: `${origin}/auth` }),
    iss: '/auth',
  },
  'no-s256': { issuer: () => ({ code_challenge_methods_supported: ['plain'] }) },
  'no-pkce': { issuer: () => ({ code_challenge_methods_supported: undefined }) },
  'relative-endpoint': { issuer: () => ({ token_endpoint: '/token' }) },
  'http-endpoint': { tls: {}, issuer: ({ inner }) => ({ token_endpoint: `${inner}/token` }) },
  'machines-only': { issuer: () => ({ grant_types_supported: ['client_credentials'] }) },
  'no-registration': { issuer: () => ({ registration_endpoint: undefined }) },

  'registration-closed': { routes: { '/register': () => refusal('invalid_token', 401) } },
  'no-loopback': { routes: { '/register': () => refusal('invalid_redirect_uri') } },
  'no-localhost': { routes: { '/register': ({ body }) => (body.includes('//localhost') ? refusal('invalid_redirect_uri') : undefined) } },
  'scope-refused': { callback: { error: 'invalid_scope' } },
  'resource-refused': { callback: { error: 'invalid_target' } },
  'wrong-iss': { callback: { iss: 'https://other.test' } },
  'forgotten-client': { routes: { '/authorize': () => refusal('invalid_client') } },
  'wants-secret': { routes: { '/token': () => refusal('invalid_client', 401) } },
  'token-clock': { accessToken: () => jwt({ iat: Math.round(Date.now() / 1000) + 3600 }) },
  'scope-withheld': { tokens: { scope: 'mcp' } },
  'no-refresh-token': { tokens: { refresh_token: undefined } },
  'refresh-refused': { routes: { '/token': ({ body }) => (body.includes('refresh_token') ? refusal('invalid_grant') : undefined) } },
  'no-revocation': { issuer: () => ({ revocation_endpoint: undefined }) },

  'drops-authorization': { dropsToken: true },
  'wrong-audience': { dropsToken: true, accessToken: () => jwt({ aud: 'account' }) },
  'needs-more-scope': { rpc: () => json(403, {}, { 'www-authenticate': 'Bearer error="insufficient_scope", scope="admin"' }) },
  'buffered-reply': { open: true, rpc: onMethod('initialize', OPEN_STREAM) },
  'buffered-listen': { open: true, listChanged: true, routes: { '/mcp': ({ method }) => (method === 'GET' ? SILENCE : undefined) } },
  'buffered-old-sse': { open: true, routes: { '/mcp': ({ method }) => (method === 'GET' ? OPEN_STREAM : html(405)) } },
  'unknown-version': { open: true, version: '2023-01-01' },
  'newest-only': { open: true, version: '2025-11-25' },
  'lost-session': { open: true, rpc: onMethod('tools/list', json(400, { jsonrpc: '2.0', id: null, error: { code: -32000, message: 'No valid session ID' } })) },
  // Its token is its scopes, and it lists tools only with one that its challenge does not name.
  'tools-behind-scope': {
    challenge: () => 'Bearer scope="base"',
    resource: () => ({ scopes_supported: ['base', 'notes:read', 'notes:write'] }),
    routes: {
      '/authorize': ({ query }) => redirect(302, `${query.get('redirect_uri')}?${new URLSearchParams({ code: `code-${query.get('scope')}`, state: query.get('state') })}`),
      '/token': ({ body }) => json(200, { access_token: new URLSearchParams(body).get('code').replaceAll(' ', '+') }),
    },
    rpc: (request) => (request.headers.authorization.includes('notes:read') ? undefined : answerRpc({ tools: [] }, request)),
  },
  'no-tools': { open: true, tools: [] },
  'broken-tool': { open: true, tools: [{ name: 'has space', inputSchema: { type: 'object' } }] },
  'root-union': { open: true, tools: [{ name: 'either', inputSchema: { type: 'object', anyOf: [{ required: ['a'] }, { required: ['b'] }] } }] },
};

function answerRpc(fault, { message }) {
  if (message.id === undefined) return { status: 202 };
  const result = {
    initialize: {
      protocolVersion: fault.version ?? message.params?.protocolVersion,
      capabilities: { tools: { listChanged: fault.listChanged } },
      serverInfo: { name: 'patient', version: '1.0' },
    },
    'tools/list': { tools: fault.tools ?? [{ name: 'echo', description: 'Echoes.', inputSchema: { type: 'object' } }] },
  }[message.method];
  return json(200, { jsonrpc: '2.0', id: message.id, ...(result ? { result } : { error: { code: -32601, message: 'Unknown method' } }) });
}

function healthyRoutes(fault, stats) {
  const count = (name, reply) => { stats[name] = (stats[name] ?? 0) + 1; return reply; };
  return {
    '/_stats': () => json(200, stats),
    '/mcp': (request) => {
      if (!fault.open && (fault.dropsToken || !request.headers.authorization)) {
        const challenge = fault.challenge?.(request) ?? `Bearer resource_metadata="${request.origin}${RESOURCE}", scope="mcp"`;
        return json(401, { error: 'invalid_token' }, { 'www-authenticate': challenge });
      }
      if (request.method !== 'POST') return { status: 405 };
      return count(request.message.method, fault.rpc?.(request) ?? answerRpc(fault, request));
    },
    [RESOURCE]: (request) => json(200, {
      resource: `${request.origin}/mcp`, authorization_servers: [request.origin], scopes_supported: ['mcp'], ...fault.resource?.(request),
    }),
    [ISSUER]: (request) => json(200, {
      issuer: request.origin,
      authorization_endpoint: `${request.origin}/authorize`,
      token_endpoint: `${request.origin}/token`,
      registration_endpoint: `${request.origin}/register`,
      revocation_endpoint: `${request.origin}/revoke`,
      code_challenge_methods_supported: ['S256'],
      scopes_supported: ['mcp', 'admin'],
      ...fault.issuer?.(request),
    }),
    '/register': () => count('registrations', json(201, { client_id: crypto.randomUUID() })),
    '/authorize': ({ query, origin }) => {
      const answer = new URLSearchParams({ code: crypto.randomUUID(), state: query.get('state'), iss: origin + (fault.iss ?? ''), ...fault.callback });
      return redirect(302, `${query.get('redirect_uri')}?${answer}`);
    },
    '/token': () => count('tokens', json(200, {
      token_type: 'Bearer', expires_in: 600, access_token: fault.accessToken?.() ?? crypto.randomUUID(), refresh_token: crypto.randomUUID(), ...fault.tokens,
    })),
    '/revoke': () => count('revocations', json(200, {})),
  };
}

async function listen(server, scheme = 'http') {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `${scheme}://127.0.0.1:${server.address().port}`;
}

// Where the server believes itself to be when a proxy hides its public origin.
const inner = await listen(http.createServer((_req, res) => res.writeHead(404).end()));

async function admit(fault) {
  const server = fault.tls ? https.createServer(certificate(fault.tls)) : http.createServer();
  const origin = await listen(server, fault.scheme ?? (fault.tls ? 'https' : 'http'));
  const routes = healthyRoutes(fault, {});
  server.on('request', async (req, res) => {
    const { pathname, searchParams } = new URL(req.url, origin);
    const body = await text(req);
    const message = body.startsWith('{') ? JSON.parse(body) : {};
    const request = { origin, inner, method: req.method, headers: req.headers, query: searchParams, body, message };
    const reply = fault.routes?.[pathname]?.(request) ?? routes[pathname]?.(request) ?? html(404);
    if (reply.silent) return;
    res.writeHead(reply.status, { date: new Date(Date.now() + (fault.skewSeconds ?? 0) * 1000).toUTCString(), ...reply.headers });
    if (reply.open) res.flushHeaders();
    else res.end(reply.body);
  });
  if (fault.closed) await once(server.close(), 'close');
  return { url: origin + (fault.path ?? '/mcp'), caFile: fault.untrusted ? '' : caFile };
}

console.log(await listen(http.createServer(async (req, res) => res.end(JSON.stringify(await admit(faults[req.url.slice(1)] ?? {}))))));
