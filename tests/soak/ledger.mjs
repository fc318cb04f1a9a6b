// An MCP server and its authorization server that count what they receive. Its one tool, `record`, is a write. A
// refresh token works once: a second use is counted as a replay, and ends the grant.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createSocketServer } from 'node:net';
import { createInterface } from 'node:readline';

const TOOL = {
  name: 'record',
  inputSchema: { type: 'object', properties: { idempotencyKey: { type: 'string', format: 'uuid' }, note: { type: 'string' } }, required: ['idempotencyKey'] },
};
const rpc = (members) => JSON.stringify({ jsonrpc: '2.0', ...members });
const event = (text) => `data: ${text}\n\n`;
const sendJson = (response, status, body, headers) =>
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));

export class Ledger {
  counts = { handshakes: 0, refreshes: 0, replays: 0, logged: 0 };
  // How often each idempotencyKey arrived.
  writes = new Map();
  // Told of each step as it happens; the server waits for what it returns.
  onStep = () => {};
  // Further methods, each a function that yields the result.
  methods = {};

  #grants = new Map();
  #accessTokens = new Map();
  #sessions = new Set();
  #streams = new Set();

  constructor({ tokenSeconds = 3600, logLinesPerCall = 0 } = {}) {
    Object.assign(this, { tokenSeconds, logLinesPerCall });
  }

  async listen() {
    const serve = (request, response) => this.#route(request, response).catch(() => response.destroy());
    const server = createServer(serve).listen(0, '127.0.0.1').unref();
    await once(server, 'listening');
    this.origin = `http://127.0.0.1:${server.address().port}`;
    this.url = `${this.origin}/mcp`;
    return this;
  }

  // For bridge.mjs, which makes a stdio server of it.
  listenOnSocket(path) {
    createSocketServer((socket) => {
      const send = (text) => socket.write(`${text}\n`);
      createInterface({ input: socket.on('error', () => {}) }).on('error', () => {}).on('line', (line) => this.#answer(JSON.parse(line), send));
    }).listen(path).unref();
  }

  expireTokens() {
    this.#accessTokens.clear();
  }

  // As a restart of the server would; a client that sleeps does not hear its streams close.
  forgetSessions({ unheard = false } = {}) {
    this.#sessions.clear();
    for (const stream of unheard ? [] : this.#streams) stream.destroy();
    this.#streams.clear();
  }

  // Yields how many streams it went to.
  notify(method, params) {
    for (const stream of this.#streams) stream.write(event(rpc({ method, params })));
    return this.#streams.size;
  }

  async #route(request, response) {
    const { origin } = this;
    const { pathname, searchParams } = new URL(request.url, origin);
    const body = Buffer.concat(await request.toArray()).toString();
    if (pathname === '/mcp') return this.#serveMcp(request, body, response);
    if (pathname === '/token') return this.#issue(new URLSearchParams(body), response);
    if (pathname === '/register') return sendJson(response, 201, { ...JSON.parse(body), client_id: 'desk', token_endpoint_auth_method: 'none' });
    if (pathname === '/authorize') {
      const callback = new URL(searchParams.get('redirect_uri'));
      callback.search = new URLSearchParams({ code: randomUUID(), state: searchParams.get('state') });
      return response.writeHead(302, { location: callback.href }).end();
    }
    if (pathname.includes('oauth-protected-resource')) return sendJson(response, 200, { resource: this.url, authorization_servers: [origin] });
    return sendJson(response, 200, {
      issuer: origin, authorization_endpoint: `${origin}/authorize`, token_endpoint: `${origin}/token`,
      registration_endpoint: `${origin}/register`, response_types_supported: ['code'], code_challenge_methods_supported: ['S256'],
    });
  }

  async #issue(form, response) {
    const presented = form.get('refresh_token');
    if (presented) await this.onStep('refresh arriving');
    const grant = presented ? this.#grants.get(presented) : {};
    if (presented && grant?.refresh !== presented) {
      this.counts.replays++;
      if (grant) grant.refresh = null;
      return sendJson(response, 400, { error: 'invalid_grant' });
    }
    const [access, refresh] = [randomUUID(), randomUUID()];
    this.#grants.set(refresh, Object.assign(grant, { refresh }));
    this.#accessTokens.set(`Bearer ${access}`, Date.now() + this.tokenSeconds * 1000);
    if (presented) this.counts.refreshes++;
    if (presented) await this.onStep('refresh received');
    sendJson(response, 200, { access_token: access, refresh_token: refresh, token_type: 'Bearer', expires_in: this.tokenSeconds });
    if (presented) this.onStep('refresh answered');
  }

  async #serveMcp({ method, headers }, body, response) {
    if (!(this.#accessTokens.get(headers.authorization) > Date.now())) {
      const challenge = `Bearer error="invalid_token", resource_metadata="${this.origin}/.well-known/oauth-protected-resource"`;
      sendJson(response, 401, {}, { 'www-authenticate': challenge });
      return this.onStep('token refused');
    }
    const message = method === 'POST' ? JSON.parse(body) : {};
    const session = message.method === 'initialize' ? randomUUID() : headers['mcp-session-id'];
    if (message.method === 'initialize') this.#sessions.add(session);
    if (!this.#sessions.has(session)) return response.writeHead(session ? 404 : 400).end();
    if (method === 'DELETE') this.#sessions.delete(session);
    if (method !== 'GET' && message.id === undefined) return response.writeHead(202).end();

    response.writeHead(200, { 'content-type': 'text/event-stream', 'mcp-session-id': session }).flushHeaders();
    if (method === 'GET') return this.#streams.add(response.on('close', () => this.#streams.delete(response)));
    await this.#answer(message, (text) => response.write(event(text)));
    return response.end();
  }

  async #answer({ id, method, params }, send) {
    if (method === 'initialize') {
      this.counts.handshakes++;
      send(rpc({ id, result: { protocolVersion: '2025-06-18', capabilities: { tools: {}, logging: {} }, serverInfo: { name: 'ledger' } } }));
    } else if (method === 'tools/list') {
      send(rpc({ id, result: { tools: [TOOL] } }));
      this.onStep('catalog answered');
    } else if (method === 'tools/call') {
      await this.#record(id, params.arguments.idempotencyKey, send);
    } else if (method in this.methods) {
      send(rpc({ id, result: this.methods[method](params) }));
    } else if (id !== undefined) {
      send(rpc({ id, error: { code: -32601, message: 'Method not found' } }));
    }
  }

  async #record(id, idempotencyKey, send) {
    await this.onStep('write arriving');
    this.writes.set(idempotencyKey, (this.writes.get(idempotencyKey) ?? 0) + 1);
    await this.onStep('write received');
    for (let line = 0; line < this.logLinesPerCall; line++) {
      this.counts.logged++;
      send(rpc({ method: 'notifications/message', params: { level: 'info', data: `Step ${line} of ${idempotencyKey}` } }));
    }
    const rows = Array.from({ length: 10 }, (_, rank) => ({ id: randomUUID(), title: `Row ${rank}`, rank }));
    send(rpc({ id, result: { content: [], structuredContent: { idempotencyKey, rows } } }));
    this.onStep('write answered');
  }
}
