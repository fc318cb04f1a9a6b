// The official TypeScript SDK's client, as a module and as a command:
//
//   node sdk-client.mjs [--call TOOL[=JSON]]... URL
//   node sdk-client.mjs [--call TOOL[=JSON]]... -- COMMAND [ARGS...]
//
// It connects over HTTP or stdio, lists the tools, makes the calls in order and prints
// {server, tools, results} as JSON. The SDK checks each result against its tool's output schema.
// The exit code is 1 if anything throws (the message goes to stderr) or a result has isError.
// Sign-in needs a loopback server that approves by itself, such as `mcpdesk-sandbox --auto-approve`.
import { parseArgs } from 'node:util';
import { auth, UnauthorizedError } from '@modelcontextprotocol/sdk/client/auth.js';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

// Never requested: the code is read from the redirect that leads here.
const CALLBACK = 'http://127.0.0.1:49152/callback';
const MAX_REDIRECTS = 20;

// Does what a browser would, and returns the authorization code.
async function followToCallback(start) {
  const cookies = new Map();
  let url = start;
  for (let hops = 0; !url.href.startsWith(CALLBACK); hops++) {
    if (url.hostname !== '127.0.0.1' || hops > MAX_REDIRECTS) throw new Error(`Sign-in went astray at ${url.origin}`);
    const reply = await fetch(url, { redirect: 'manual', headers: { cookie: [...cookies.values()].join('; ') } });
    for (const cookie of reply.headers.getSetCookie()) cookies.set(cookie.split('=')[0], cookie.split(';')[0]);
    if (!reply.headers.has('location')) throw new Error(`Sign-in stopped with ${reply.status} at ${url.pathname}`);
    url = new URL(reply.headers.get('location'), url);
  }
  if (url.searchParams.has('error')) throw new Error(`Sign-in was refused: ${url.searchParams.get('error')}`);
  return url.searchParams.get('code');
}

export function memoryProvider() {
  const kept = {};
  return {
    kept,
    redirectUrl: CALLBACK,
    clientMetadata: {
      client_name: 'SDK client',
      application_type: 'native',
      redirect_uris: [CALLBACK],
      grant_types: ['authorization_code', 'refresh_token'],
      token_endpoint_auth_method: 'none',
    },
    clientInformation: () => kept.client,
    saveClientInformation: (client) => { kept.client = client; },
    tokens: () => kept.tokens,
    saveTokens: (tokens) => { kept.tokens = tokens; },
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier) => { kept.verifier = verifier; },
    redirectToAuthorization: async (url) => { kept.code = await followToCallback(url); },
  };
}

async function open(transport) {
  const client = new Client({ name: 'sdk-client', version: '1.0.0' });
  await client.connect(transport);
  return client;
}

// Takes a URL, or a command followed by its arguments.
export async function connect(target, ...args) {
  if (!/^https?:/.test(target)) return open(new StdioClientTransport({ command: target, args, env: process.env }));
  const authProvider = memoryProvider();
  const transport = () => new StreamableHTTPClientTransport(new URL(target), { authProvider });
  try {
    return await open(transport());
  } catch (error) {
    if (!(error instanceof UnauthorizedError)) throw error;
    const signedIn = transport();
    await signedIn.finishAuth(authProvider.kept.code);
    return open(signedIn);
  }
}

// Asks for these scopes, where the SDK would ask for those that the server's challenge names.
export async function connectWithScope(serverUrl, scope) {
  const authProvider = memoryProvider();
  await auth(authProvider, { serverUrl, scope });
  await auth(authProvider, { serverUrl, authorizationCode: authProvider.kept.code });
  return open(new StreamableHTTPClientTransport(new URL(serverUrl), { authProvider }));
}

async function main() {
  const { values, positionals } = parseArgs({
    options: { call: { type: 'string', multiple: true, default: [] } },
    allowPositionals: true,
  });
  const client = await connect(...positionals);
  try {
    const { tools } = await client.listTools();
    const results = [];
    for (const call of values.call) {
      const [, name, json] = /^([^=]*)=?(.*)$/s.exec(call);
      results.push(await client.callTool({ name, arguments: JSON.parse(json || '{}') }));
    }
    console.log(JSON.stringify({ server: client.getServerVersion(), tools: tools.map((tool) => tool.name), results }));
    process.exitCode = results.some((result) => result.isError) ? 1 : 0;
  } finally {
    await client.close();
  }
}

if (import.meta.main) {
  await main().catch((error) => {
    console.error(error.message);
    process.exitCode = 1;
  });
}
