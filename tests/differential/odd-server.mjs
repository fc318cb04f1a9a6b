// A plain, correct MCP server with one tool, the write `note`, to which a row adds its quirk.
//
// A quirk sees each HTTP request or stdio line first, as an Exchange, and returns a true value if it has dealt with it.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createSocketServer } from 'node:net';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { bridgeTo } from '../soak/programs.mjs';

export const JSON_TYPE = { 'content-type': 'application/json' };
export const EVENTS_TYPE = { 'content-type': 'text/event-stream' };
export const NOTE = { name: 'note', inputSchema: { type: 'object', properties: { text: { type: 'string' } } } };

const bytesOf = (data) => (typeof data === 'string' || Buffer.isBuffer(data) ? data : JSON.stringify(data));
export const join = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(bytesOf(part))));
export const event = (data) => join('event: message\ndata: ', data, '\n\n');

export class Exchange {
  // Over HTTP there are also `verb`, `url`, `headers`, `query`, `form` and `response`. Over stdio, `stream` is the
  // program's output, and destroying it ends the program.
  constructor(server, state, message, members) {
    // `state` is the quirk's to fill. It lasts as long as the HTTP server, or one start of the program.
    Object.assign(this, { server, state, message, rpc: message.method, id: message.id }, members);
  }

  get asks() {
    return this.rpc !== undefined && this.id !== undefined;
  }

  result(result) {
    return { jsonrpc: '2.0', id: this.id, result };
  }

  error(code, message, { id = this.id, data } = {}) {
    return { jsonrpc: '2.0', id, error: { code, message, data } };
  }

  // Does what is asked, and yields the right answer, with `changes` made to its result.
  answer(changes) {
    if (this.rpc === 'tools/call') this.server.writes++;
    const result = {
      'initialize': { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo: { name: 'odd', version: '1' } },
      'ping': {},
      'tools/list': { tools: [NOTE] },
      'tools/call': { content: [{ type: 'text', text: `noted ${this.message.params?.arguments?.text}` }] },
    }[this.rpc];
    return result ? this.result({ ...result, ...changes }) : this.error(-32601, 'Method not found');
  }

  // A whole HTTP reply. An object is sent as JSON.
  reply(status, body = '', headers = bytesOf(body) === body ? {} : JSON_TYPE) {
    return this.response.writeHead(status, headers).end(bytesOf(body));
  }

  // Opens an event stream, and yields it.
  open(headers = EVENTS_TYPE) {
    this.response.writeHead(200, headers).flushHeaders();
    return this.response;
  }

  // Sends one message, as the carrier does.
  send(message) {
    if (this.stream) this.stream.write(join(message, '\n'));
    else if (this.state.events) this.state.events.write(event(message), () => this.response.headersSent || this.reply(202));
    else this.reply(200, message, JSON_TYPE);
    return true;
  }

  // Opens the one stream of HTTP+SSE.
  openOldStream(endpoint, greeting = `event: endpoint\ndata: ${endpoint}\n\n`) {
    this.state.events = this.open();
    this.state.events.write(greeting);
    return true;
  }
}

export class OddServer {
  // How often `note` has run.
  writes = 0;
  #ends = [];

  // Yields the server. `address` is for the CLI; the SDK takes `url` or `command`.
  static async open({ carrier = 'http', quirk = () => false }, folder) {
    const server = Object.assign(new OddServer(), { carrier, quirk });
    if (carrier === 'stdio') {
      const socket = path.join(folder, `odd-${process.hrtime.bigint()}`);
      await server.#listen(createSocketServer((stream) => server.#serveLines(stream)), socket);
      server.address = bridgeTo(socket);
      server.command = server.address.match(/"[^"]*"/g).map((word) => JSON.parse(word));
    } else {
      server.origin = await server.serve((x) => server.#serveMcp(x));
      server.url = server.address = `${server.origin}${carrier === 'sse' ? '/api/sse' : '/mcp'}`;
    }
    return server;
  }

  // Yields a further origin, on which `handle` gets what the quirk leaves.
  async serve(handle) {
    const state = {};
    const http = createServer(async (request, response) => {
      const body = Buffer.concat(await request.toArray().catch(() => [])).toString();
      const url = new URL(request.url, `http://${request.headers.host}`);
      const x = new Exchange(this, state, body.startsWith('{') ? JSON.parse(body) : {}, {
        verb: request.method, url, headers: request.headers, query: url.searchParams, form: new URLSearchParams(body), response,
      });
      if (!(await this.quirk(x))) handle(x);
    });
    await this.#listen(http, 0, '127.0.0.1');
    return `http://127.0.0.1:${http.address().port}`;
  }

  // What a sign-in row puts before the tools: it returns a true value if it has dealt with the request.
  guard = () => false;

  close() {
    for (const end of this.#ends) end();
  }

  async #listen(listener, ...place) {
    this.#ends.push(() => listener.close());
    listener.on('connection', (socket) => this.#ends.push(() => socket.destroy()));
    await once(listener.listen(...place), 'listening');
  }

  #serveLines(stream) {
    const state = {};
    let turn = Promise.resolve();
    createInterface({ input: stream.on('error', () => {}) }).on('error', () => {}).on('line', (line) => {
      const x = new Exchange(this, state, JSON.parse(line), { stream });
      turn = turn.then(async () => stream.destroyed || (await this.quirk(x)) || (x.asks && x.send(x.answer())));
    });
  }

  #serveMcp(x) {
    if (this.guard(x)) return true;
    const route = x.url.pathname;
    if (this.carrier === 'sse' && route === '/api/sse') return x.verb === 'GET' ? x.openOldStream('/api/messages?session=1') : x.reply(405);
    if (route !== (this.carrier === 'sse' ? '/api/messages' : '/mcp')) return x.reply(404, 'Not found');
    if (x.verb !== 'POST') return x.reply(405);
    return x.asks ? x.send(x.answer()) : x.reply(202);
  }
}
