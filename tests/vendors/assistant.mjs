// Somebody else's assistant: the official SDK client, signed in to a server that approves by itself.
//
//   node assistant.mjs URL NAME SCOPE TOOL [ARGUMENTS]
//
// Its first line is a URL; a GET of that calls the tool, and answers {"served": true} or {"served": false}.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { auth } from '@modelcontextprotocol/sdk/client/auth.js';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

const [serverUrl, name, scope, tool, toolArguments = '{}'] = process.argv.slice(2);
const server = createServer().listen(0, '127.0.0.1');
await once(server, 'listening');
const origin = `http://127.0.0.1:${server.address().port}`;

const kept = {};
const provider = {
  redirectUrl: `${origin}/callback`,
  clientMetadata: {
    client_name: name,
    application_type: 'native',
    redirect_uris: [`${origin}/callback`],
    token_endpoint_auth_method: 'none',
    grant_types: ['authorization_code', 'refresh_token'],
    scope,
  },
  clientInformation: () => kept.client,
  saveClientInformation: (client) => { kept.client = client; },
  tokens: () => kept.tokens,
  saveTokens: (tokens) => { kept.tokens = tokens; },
  codeVerifier: () => kept.verifier,
  saveCodeVerifier: (verifier) => { kept.verifier = verifier; },
  redirectToAuthorization: (url) => { kept.page = url; },
};

async function browse(url, cookies = new Map()) {
  if (url.origin === origin) return url.searchParams.get('code');
  const reply = await fetch(url, { redirect: 'manual', headers: { cookie: [...cookies.values()].join('; ') } });
  for (const cookie of reply.headers.getSetCookie()) cookies.set(cookie.split('=')[0], cookie.split(';')[0]);
  // Better Auth tells a script where to go, where it would send a browser there.
  return browse(new URL(reply.headers.get('location') ?? (await reply.json()).url, url), cookies);
}

await auth(provider, { serverUrl, scope });
await auth(provider, { serverUrl, authorizationCode: await browse(kept.page) });

async function isServed() {
  const client = new Client({ name, version: '1.0.0' });
  try {
    await client.connect(new StreamableHTTPClientTransport(new URL(serverUrl), { authProvider: provider }));
    return !(await client.callTool({ name: tool, arguments: JSON.parse(toolArguments) })).isError;
  } catch {
    return false;
  } finally {
    await client.close();
  }
}

server.on('request', async (_, response) => response.end(JSON.stringify({ served: await isServed() })));
process.stdin.on('end', () => process.exit()).resume();
console.log(`${origin}/`);
