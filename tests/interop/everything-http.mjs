// Runs @modelcontextprotocol/server-everything on a free port of 127.0.0.1, and prints its URL.
// It would otherwise listen on every interface, at a fixed port. TRANSPORT is sse or streamableHttp.
import { Server } from 'node:http';

const transport = process.env.TRANSPORT;
const print = console.log;
console.log = () => {};
console.error = () => {};

const { listen } = Server.prototype;
Server.prototype.listen = function listenOnLoopback() {
  const path = transport === 'sse' ? 'sse' : 'mcp';
  return listen.call(this, 0, '127.0.0.1', () => print(`http://127.0.0.1:${this.address().port}/${path}`));
};
await import(`../node_modules/@modelcontextprotocol/server-everything/dist/transports/${transport}.js`);
