// A small MCP server with one till for each API key; a key starts with its till's name. It serves stdio when it is run
// as a program, with the key in SHOP_API_KEY, and HTTP through Shop.listen(), with the key in X-Api-Key.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';

const tool = (name, readOnlyHint, properties) => ({
  name, description: `The ${name} tool.`, annotations: { readOnlyHint, destructiveHint: false }, inputSchema: { type: 'object', properties },
});
const text = { type: 'string' };

export class Shop {
  tools = [
    tool('till', true, {}),
    tool('create_order', false, { item: text, cents: { type: 'integer' } }),
    tool('read_order', true, { orderId: text }),
    tool('refund', false, { orderId: text, idempotencyKey: text }),
    tool('unlock', false, { door: text, phrase: { type: 'string', format: 'password' } }),
  ];
  // Each call that has arrived: { key, name, arguments }.
  calls = [];
  // The next call runs, and gets no answer.
  dropsNext = false;
  #orders = new Map();

  async listen() {
    const server = createServer(async (request, response) => {
      if (request.method !== 'POST') return response.writeHead(405).end();
      const message = JSON.parse(Buffer.concat(await request.toArray()));
      if (message.id === undefined) return response.writeHead(202).end();
      const reply = this.answer(message, request.headers['x-api-key']);
      if (message.method !== 'tools/call' || !this.dropsNext) return response.setHeader('content-type', 'application/json').end(reply);
      this.dropsNext = false;
      return response.destroy();
    });
    await once(server.listen(0, '127.0.0.1').unref(), 'listening');
    this.url = `http://127.0.0.1:${server.address().port}/mcp`;
    return this;
  }

  answer({ id, method, params }, key) {
    const result = {
      'initialize': () => ({ protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo: { name: 'shop', version: '1' } }),
      'tools/list': () => ({ tools: this.tools }),
      'tools/call': () => this.#call(params, key),
    }[method]?.();
    return JSON.stringify({ jsonrpc: '2.0', id, ...(result ? { result } : { error: { code: -32601, message: 'Method not found' } }) });
  }

  #call({ name, arguments: given }, key) {
    this.calls.push({ key, name, arguments: given });
    const data = (value) => ({ content: [{ type: 'text', text: JSON.stringify(value) }] });
    if (name === 'till') return data({ till: key.split('_')[0] });
    if (name === 'create_order') {
      const orderId = `order-${this.#orders.size + 1}`;
      this.#orders.set(orderId, given);
      return data({ orderId });
    }
    if (name !== 'read_order') return data({ done: true });
    if (this.#orders.has(given.orderId)) return data(this.#orders.get(given.orderId));
    return { content: [{ type: 'text', text: 'There is no such order.' }], isError: true };
  }
}

if (import.meta.main) {
  const shop = new Shop();
  for await (const line of createInterface({ input: process.stdin })) {
    const message = JSON.parse(line);
    if (message.id !== undefined) console.log(shop.answer(message, process.env.SHOP_API_KEY));
  }
}
