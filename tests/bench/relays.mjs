// The delay that `proxy` and `tap` add to a call, as an assistant sees it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { createInterface } from 'node:readline';
import { announcement, freshEnvironment, launch, stop } from './processes.mjs';
import { median, printCells, printHead, shown } from './report.mjs';

const GREETING = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'bench', version: '1' } };
const CALLS = [
  { name: 'echo', arguments: { message: 'echoed' }, count: 300, isRight: (answer) => answer.includes('echoed') },
  { name: 'big', arguments: { bytes: 1_000_000 }, count: 20, isRight: (answer) => answer.length > 900_000 },
];

// A way is `send`, which gives the answer's text, and `close`.
function overHttp(url, close = () => {}) {
  const agent = new Agent({ keepAlive: true });
  const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
  async function send(message) {
    const [response] = await once(request(url, { method: 'POST', agent, headers }).end(JSON.stringify(message)), 'response');
    if (response.headers['mcp-session-id']) headers['mcp-session-id'] = response.headers['mcp-session-id'];
    return Buffer.concat(await response.toArray()).toString();
  }
  return { send, close: () => Promise.all([agent.destroy(), close()]) };
}

function overStdio(program, args) {
  const child = spawn(program, args, { env: freshEnvironment(), stdio: ['pipe', 'pipe', 'ignore'] });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  async function send(message) {
    child.stdin.write(`${JSON.stringify(message)}\n`);
    return message.id === undefined ? '' : (await lines.next()).value;
  }
  return { send, close: () => Promise.all([once(child, 'exit'), child.stdin.end()]) };
}

async function throughHttpTap(program, url) {
  const child = launch(program, ['tap', url, '--http'], { env: freshEnvironment() });
  return overHttp(await announcement(child, /http:\S+/), () => stop(child));
}

async function timeCalls({ send, close }) {
  let id = 0;
  const ask = (method, params) => send({ jsonrpc: '2.0', id: ++id, method, params });
  await ask('initialize', GREETING);
  await send({ jsonrpc: '2.0', method: 'notifications/initialized' });
  await ask('tools/list', {});
  const medians = [];
  for (const { count, isRight, ...params } of CALLS) {
    const times = [];
    while (times.length < count) {
      const begin = performance.now();
      const answer = await ask('tools/call', params);
      times.push(performance.now() - begin);
      if (!isRight(answer)) throw new Error(`${params.name} gave the wrong answer: ${answer.slice(0, 500)}`);
    }
    medians.push(median(times));
  }
  await close();
  return medians;
}

export async function measureRelays(bench) {
  if (!bench.wants('proxy and tap')) return;
  const [program, url] = [bench.program('mcpdesk-cli'), bench.endpoint(50)];
  printHead('The delay of proxy and tap: median time of a call', 'way', 'a short result', '1 MB');
  for (const [name, open] of [
    ['straight to the server', () => overHttp(url)],
    ['proxy', () => overStdio(program, ['proxy', url])],
    ['tap', () => overStdio(program, ['tap', url])],
    ['tap --http', () => throughHttpTap(program, url)],
  ]) {
    printCells(name, ...(await timeCalls(await open())).map((ms) => shown(ms, 'ms')));
  }
}
