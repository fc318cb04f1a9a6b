// The Worker of cloudflare.mjs, in the two shapes that the library's README shows. That script supplies library.js.
import { watched } from './ledger.mjs';
import * as library from './library.js';

const scopesSupported = ['mcp:read', 'mcp:write', 'offline_access'];
const requiredScopes = ['mcp:read'];
const clientRegistrationEndpoint = '/oauth/register';
const tools = { fetch: (request, env) => env.TOOLS.fetch(request) };

async function approve(oauth, page) {
  const request = await oauth.parseAuthRequest(page);
  const { redirectTo } = await oauth.completeAuthorization({ request, userId: 'demo', metadata: {}, scope: request.scope, props: {} });
  return Response.redirect(redirectTo);
}

// One resource, which covers every URL under /mcp.
function combined(origin) {
  return new library.OAuthProvider({
    apiRoute: '/mcp',
    apiHandler: tools,
    defaultHandler: {
      fetch: (request, env) => (new URL(request.url).pathname === '/authorize'
        ? approve(env.OAUTH_PROVIDER, request)
        : new Response('Not found', { status: 404 })),
    },
    authorizeEndpoint: '/authorize',
    tokenEndpoint: '/oauth/token',
    clientRegistrationEndpoint,
    scopesSupported,
    requiredScopes,
    resourceMetadata: { resource: `${origin}/mcp`, authorization_servers: [origin] },
  });
}

// One issuer for the resources /mcp and /other/mcp.
function split(issuer) {
  const paths = ['/other/mcp', '/mcp'];
  const authorization = new library.OAuthAuthorizationServer({
    issuer, resources: paths.map((path) => issuer + path), scopesSupported, clientRegistrationEndpoint,
  });
  const resourceAt = (path) => new library.OAuthResourceServer({
    resourceMetadata: { resource: issuer + path, authorization_servers: [issuer] },
    requiredScopes,
    validateToken: (env) => (resource, token) => authorization.validateToken(resource, token, env),
    handler: tools,
  });
  return {
    fetch(request, env, context) {
      const { pathname } = new URL(request.url);
      if (pathname === '/authorize') return approve(authorization.getOAuthApi(env), request);
      const path = paths.find((candidate) => pathname.endsWith(candidate));
      return (path ? resourceAt(path) : authorization).fetch(request, env, context);
    },
  };
}

async function erase(env, prefix) {
  for (const { name } of (await env.OAUTH_KV.list({ prefix })).keys) await env.OAUTH_KV.delete(name);
}

export default {
  // The port is known only once a request has come.
  fetch: watched((request, env, context) => (env.SPLIT ? split : combined)(new URL(request.url).origin).fetch(request, env, context), {
    // The library leaves it to KV to drop a token that has run out.
    expire: (env) => erase(env, 'token:'),
    revoke: (env) => Promise.all([erase(env, 'token:'), erase(env, 'grant:')]),
  }),
};
