// HAProxy with a sticky cookie, in front of two stateful nodes of the official SDK and its authorization router.
// See ledger.mjs; here the ledger also notes each new session. There is also:
//
//   POST /_stack/restart  restarts the node that opened the latest session, which forgets its sessions
//   POST /_stack/stop     stops that node for good
//   LOST_AS_400=1         the nodes answer an unknown session with 400, as server-everything does
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { requireBearerAuth } from '@modelcontextprotocol/sdk/server/auth/middleware/bearerAuth.js';
import { getOAuthProtectedResourceMetadataUrl, mcpAuthRouter } from '@modelcontextprotocol/sdk/server/auth/router.js';
import { createMcpExpressApp } from '@modelcontextprotocol/sdk/server/express.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { isInitializeRequest } from '@modelcontextprotocol/sdk/types.js';
import { ledger } from './ledger.mjs';
import { grants, provider } from './sdk-provider.mjs';
import { toolServer } from './tools.mjs';

async function listening(handler, port = 0) {
  const server = createServer(handler).listen(port, '127.0.0.1');
  await once(server, 'listening');
  return server;
}

const addressOf = (server) => `127.0.0.1:${server.address().port}`;
const front = await listening();
const resource = new URL(`http://${addressOf(front)}/mcp`);
let latestNode;

// Keeps and refuses sessions as the SDK's examples do.
async function startNode(port) {
  const sessions = new Map();
  const app = createMcpExpressApp();
  const node = await listening(app, port);
  const guard = requireBearerAuth({ verifier: provider, resourceMetadataUrl: getOAuthProtectedResourceMetadataUrl(resource) });
  app.all('/mcp', guard, async (request, response) => {
    const id = request.headers['mcp-session-id'];
    let transport = sessions.get(id);
    if (!id && isInitializeRequest(request.body)) {
      latestNode = node;
      transport = new StreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        onsessioninitialized: (session) => {
          sessions.set(session, transport);
          ledger.push({ reply: JSON.stringify({ session }) });
        },
      });
      await toolServer('balanced').connect(transport);
    }
    if (transport) return transport.handleRequest(request, response, request.body);
    const [status, code, message] = id && !process.env.LOST_AS_400
      ? [404, -32001, 'Session not found']
      : [400, -32000, 'Bad Request: No valid session ID provided'];
    return response.status(status).json({ jsonrpc: '2.0', error: { code, message }, id: null });
  });
  return node;
}

async function stopLatestNode() {
  const { port } = latestNode.address();
  latestNode.close().closeAllConnections();
  await once(latestNode, 'close');
  return port;
}

const controls = {
  expire: () => grants.forEach((grant) => { grant.expiresAt = 1; }),
  revoke: () => grants.clear(),
  restart: async () => startNode(await stopLatestNode()),
  stop: stopLatestNode,
};
const authorization = createMcpExpressApp();
authorization.get('/_stack/ledger', (_request, response) => response.json(ledger));
authorization.post('/_stack/:control', async (request, response) => {
  await controls[request.params.control]();
  response.end();
});
// The router answers each POST with json(), and has parsed its body by then.
authorization.post('/:endpoint', (request, response, next) => {
  const answer = response.json.bind(response);
  response.json = (reply) => {
    ledger.push({
      url: resource.origin + request.originalUrl,
      authorization: request.headers.authorization,
      request: request.is('json') ? JSON.stringify(request.body) : String(new URLSearchParams(request.body)),
      status: response.statusCode,
      reply: JSON.stringify(reply),
    });
    return answer(reply);
  };
  next();
});
authorization.use(mcpAuthRouter({ provider, issuerUrl: new URL(resource.origin), resourceServerUrl: resource }));

const haproxy = spawn('setpriv', ['--pdeathsig', 'KILL', '/usr/sbin/haproxy', '-db', '-f', join(import.meta.dirname, 'haproxy.cfg')], {
  stdio: ['ignore', 'ignore', 'inherit', front._handle.fd],
  env: {
    PATH: process.env.PATH,
    NODE_A: addressOf(await startNode()),
    NODE_B: addressOf(await startNode()),
    AUTHORIZATION: addressOf(await listening(authorization)),
  },
});
haproxy.on('exit', () => process.exit(1));
front.close();
console.log(resource.href);
