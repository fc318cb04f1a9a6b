// Clients that write each message themselves, so that a test decides what is sent, and when.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { announcement, limited, stop } from '../bench/processes.mjs';

export const CLIENT = { name: 'test-assistant', version: '1' };
export const GREETING = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: CLIENT };

class Assistant {
  lastId = 0;

  ask(method, params) {
    return limited(method, this.send({ id: ++this.lastId, method, params }));
  }

  call(name, args = {}, more = {}) {
    return this.ask('tools/call', { name, arguments: args, ...more });
  }

  async shakeHands() {
    await this.ask('initialize', GREETING);
    await this.send({ method: 'notifications/initialized' });
    return this;
  }
}

export class StdioAssistant extends Assistant {
  // Every message that has come.
  heard = [];
  #waiting = new Map();

  constructor(profile, words) {
    super();
    this.child = spawn(path.join(profile.programs, 'mcpdesk-cli'), words, { env: profile.env, stdio: ['pipe', 'pipe', 'ignore'] });
    this.ended = once(this.child, 'close');
    this.child.stdin.on('error', () => {});
    createInterface({ input: this.child.stdout }).on('line', (line) => {
      const message = JSON.parse(line);
      this.heard.push(message);
      this.#waiting.get(message.id)?.(message);
    });
  }

  // The messages arrive together.
  write(...messages) {
    this.child.stdin.write(messages.map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`).join(''));
  }

  send(message) {
    this.write(message);
    return message.id === undefined ? undefined : new Promise((resolve) => this.#waiting.set(message.id, resolve));
  }

  close() {
    this.child.stdin.end();
    return this.ended;
  }

  kill(signal = 'SIGKILL') {
    this.child.kill(signal);
    return this.ended;
  }
}

export class HttpAssistant extends Assistant {
  #headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };

  // Starts `tap --http`, and yields its first client.
  static async start(profile, address) {
    const child = profile.start('mcpdesk-cli', ['tap', address, '--http']);
    return Object.assign(new HttpAssistant(await announcement(child, /http:\S+/)), { child });
  }

  constructor(url) {
    super();
    this.url = url;
  }

  async send(message) {
    const response = await fetch(this.url, { method: 'POST', headers: this.#headers, body: JSON.stringify({ jsonrpc: '2.0', ...message }) });
    if (response.headers.has('mcp-session-id')) this.#headers['mcp-session-id'] = response.headers.get('mcp-session-id');
    return { status: response.status, ...JSON.parse((await response.text()) || '{}') };
  }

  close() {
    const ended = once(this.child, 'close');
    this.child.kill('SIGINT');
    return ended;
  }

  kill() {
    return stop(this.child);
  }
}
