// An MCP server on which a test plays the part of the tool `act`, a write, byte by byte. It speaks Streamable HTTP,
// HTTP+SSE and stdio. The tool `ping` always answers.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createSocketServer } from 'node:net';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { bridgeTo } from '../soak/programs.mjs';

export const rpc = (members) => JSON.stringify({ jsonrpc: '2.0', ...members });
export const answer = (id, text = 'done') => rpc({ id, result: { content: [{ type: 'text', text }] } });
// How a message travels: as a JSON body, as an event on its request's stream or on the one stream, or as a line.
export const CARRIERS = ['body', 'events', 'sse', 'stdio'];

const EVENT_STREAM = { 'content-type': 'text/event-stream' };
const frame = (before, bytes, after) => Buffer.concat([before, bytes, after].map((part) => Buffer.from(part)));

// Writes `chunk` until `times` is used up or the reader has gone, as fast as it reads. Yields how often it did.
export async function pour(stream, chunk, times = Infinity) {
  let count = 0;
  const gone = new Promise((resolve) => stream.once('close', resolve));
  for (; count < times && !stream.destroyed; count++) {
    if (!stream.write(chunk)) await Promise.race([new Promise((resolve) => stream.once('drain', resolve)), gone]);
  }
  return count;
}

export class Stage {
  // Each takes { id, params, send, frame, stream }: `send` puts out one message, and `stream` takes raw bytes.
  methods = {
    'initialize': ({ id, send }) => send(rpc({ id, result: { protocolVersion: '2025-06-18', capabilities: { tools: {}, resources: { subscribe: true } }, serverInfo: { name: 'stage' } } })),
    'tools/list': ({ id, send }) => send(rpc({ id, result: { tools: [{ name: 'act', inputSchema: this.schema }, { name: 'ping', inputSchema: {}, annotations: { readOnlyHint: true } }] } })),
    'tools/call': (call) => (call.params.name === 'ping' ? call.send(answer(call.id, 'pong')) : this.act(call)),
  };
  schema = { type: 'object' };
  act = ({ id, send }) => send(answer(id));
  onGet = (response) => response.writeHead(405).end();
  // The messages that have arrived.
  seen = [];

  #shared;

  // Yields the stage, whose `address` reaches it by that carrier.
  static async open(carrier, profile, create = createServer) {
    const stage = new Stage();
    const socket = path.join(profile.scratch, `stage-${process.hrtime.bigint()}`);
    stage.server = carrier === 'stdio'
      ? createSocketServer((stream) => stage.#serveLines(stream)).listen(socket)
      : create((request, response) => stage.#serveHttp(carrier, request, response)).listen(0, '127.0.0.1');
    await once(stage.server.unref(), 'listening');
    stage.address = carrier === 'stdio' ? bridgeTo(socket) : `http://127.0.0.1:${stage.server.address().port}/mcp`;
    return stage;
  }

  count(method) {
    return this.seen.filter((message) => message.method === method).length;
  }

  #serve(message, stream, framed, send = (bytes) => stream.write(framed(bytes))) {
    this.seen.push(message);
    const { id, method, params } = message;
    if (id === undefined || !method) return;
    const unknown = () => send(rpc({ id, error: { code: -32601, message: 'Method not found' } }));
    (this.methods[method] ?? unknown)({ id, params, send, frame: framed, stream });
  }

  #serveLines(stream) {
    createInterface({ input: stream.on('error', () => {}) }).on('error', () => {})
      .on('line', (line) => this.#serve(JSON.parse(line), stream, (bytes) => frame('', bytes, '\n')));
  }

  async #serveHttp(carrier, request, response) {
    const asEvent = (bytes) => frame('data: ', bytes, '\n\n');
    if (request.method === 'GET' && carrier === 'sse') {
      this.#shared = response.writeHead(200, EVENT_STREAM);
      return response.write('event: endpoint\ndata: /messages\n\n');
    }
    if (request.method === 'GET') return this.onGet(response);
    if (carrier === 'sse' && request.url !== '/messages') return response.writeHead(405).end();
    const message = JSON.parse(Buffer.concat(await request.toArray().catch(() => [])).toString() || '{}');
    if (carrier === 'sse' || message.id === undefined || !message.method) {
      response.writeHead(202).end();
      return this.#serve(message, this.#shared, asEvent);
    }
    response.setHeader('content-type', carrier === 'body' ? 'application/json' : 'text/event-stream');
    return carrier === 'body' ? this.#serve(message, response, Buffer.from, (bytes) => response.end(bytes)) : this.#serve(message, response, asEvent);
  }
}
