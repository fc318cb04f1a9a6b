// Better Auth's own MCP plugin and guard, set as Deputise describes. See ledger.mjs.
//
//   CLOSED_SCOPE=1  advertises an `admin` scope that dynamic clients may not register for
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { mcp, requireMcpAuth } from '@better-auth/mcp';
import { betterAuth } from 'better-auth';
import { memoryAdapter } from 'better-auth/adapters/memory';
import { getAuthTables } from 'better-auth/db';
import { toNodeHandler } from 'better-auth/node';
import { jwt } from 'better-auth/plugins';
import { watched } from './ledger.mjs';
import { answerStatelessly, toolServer } from './tools.mjs';

const ACCOUNT = { email: 'demo@example.test', password: randomBytes(12).toString('hex') };
const TOOL_SCOPES = { echo: 'agents:read', add_note: 'agents:write' };
const OPEN_SCOPES = ['mcp', ...Object.values(TOOL_SCOPES), 'offline_access'];
const ACCESS_TOKEN_SECONDS = 300;

// Access tokens are checked by their signature alone, so only this server's clock can end them.
let aheadMs = 0;
const realNow = Date.now;
Date.now = () => realNow() + aheadMs;
globalThis.Date = new Proxy(Date, { construct: (Real, given, made) => Reflect.construct(Real, given.length ? given : [Date.now()], made) });

const server = createServer().listen(0, '127.0.0.1');
await once(server, 'listening');
const origin = `http://127.0.0.1:${server.address().port}`;
const resource = `${origin}/mcp`;

const scopes = process.env.CLOSED_SCOPE
  ? { scopes: ['admin', ...OPEN_SCOPES], clientRegistrationDefaultScopes: OPEN_SCOPES, clientRegistrationAllowedScopes: OPEN_SCOPES }
  : { scopes: OPEN_SCOPES };
const options = {
  baseURL: origin,
  secret: randomBytes(32).toString('hex'),
  telemetry: { enabled: false },
  logger: { log: (level, ...message) => console.error(level, ...message) },
  emailAndPassword: { enabled: true, autoSignIn: false },
  rateLimit: { enabled: false },
  advanced: { disableOriginCheck: false },
  plugins: [jwt(), mcp({
    resource,
    loginPage: '/sign-in',
    consentPage: '/consent',
    ...scopes,
    allowDynamicClientRegistration: true,
    allowUnauthenticatedClientRegistration: true,
    accessTokenExpiresIn: ACCESS_TOKEN_SECONDS,
  })],
};
const tables = Object.fromEntries(Object.values(getAuthTables(options)).map((table) => [table.modelName, []]));
const auth = betterAuth({ ...options, database: memoryAdapter(tables) });
await auth.api.signUpEmail({ body: { ...ACCOUNT, name: 'Demo' } });

// Posts what a real page's script would post, then redirects to where Better Auth points.
async function approve(request, path, fields) {
  const reply = await auth.handler(new Request(`${origin}/api/auth${path}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', origin, cookie: request.headers.get('cookie') ?? '' },
    body: JSON.stringify({ ...fields, oauth_query: new URL(request.url).search.slice(1) }),
  }));
  if (!reply.ok) return reply;
  const cookies = reply.headers.getSetCookie().map((cookie) => ['set-cookie', cookie]);
  return new Response(null, { status: 302, headers: [...cookies, ['location', (await reply.json()).url]] });
}

const routes = {
  // The guard's 401 names only the scope `mcp`, with which no tool is listed.
  '/mcp': requireMcpAuth(auth, (request, claims) => {
    const granted = claims.scope.split(' ');
    return answerStatelessly(toolServer('deputise', (tool) => granted.includes(TOOL_SCOPES[tool])), request);
  }, { resource, requiredScopes: ['mcp'] }),
  '/sign-in': (request) => approve(request, '/sign-in/email', ACCOUNT),
  '/consent': (request) => approve(request, '/oauth2/consent', { accept: true }),
};
server.on('request', toNodeHandler(watched((request) => (routes[new URL(request.url).pathname] ?? auth.handler)(request), {
  expire: () => { aheadMs += 2 * ACCESS_TOKEN_SECONDS * 1000; },
  revoke: () => tables.oauthRefreshToken.forEach((token) => { token.revoked ??= new Date(); }),
})));
console.log(resource);
