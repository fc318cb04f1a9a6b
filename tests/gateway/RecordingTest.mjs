// A call through `proxy` or `tap` takes the same path as one of `call`, and leaves the same record.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { Profile, until } from '../soak/programs.mjs';
import { CLIENT, GREETING, HttpAssistant, StdioAssistant } from './assistants.mjs';

const json = (response, status, body) => response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify({ jsonrpc: '2.0', ...body }));
const result = (value) => (id, response) => json(response, 200, { id, result: value });
const error = (code, message, status = 200) => (id, response) => json(response, status, { id, error: { code, message } });
const plain = (status) => (_, response) => response.writeHead(status).end('Sorry');

// How the server answers, and the outcome of a write and of a read.
const ANSWERS = {
  fine: [result({ content: [] }), 'ok', 'ok'],
  toolError: [result({ content: [], isError: true }), 'tool-error', 'tool-error'],
  noObject: [result(5), 'unknown', 'failed'],
  badArguments: [error(-32602, 'Invalid arguments'), 'rejected', 'rejected'],
  badOutput: [error(-32602, 'Output validation error'), 'unknown', 'failed'],
  internal: [error(-32603, 'Internal error'), 'unknown', 'failed'],
  timedOut: [error(-32001, 'Request timed out'), 'unknown', 'failed'],
  own404: [error(-32004, 'Sent, but the contact was not found', 404), 'unknown', 'failed'],
  tooMany: [error(-32000, 'Slow down', 429), 'rejected', 'rejected'],
  forbidden: [plain(403), 'rejected', 'rejected'],
  gateway408: [plain(408), 'unknown', 'failed'],
  gateway502: [plain(502), 'unknown', 'failed'],
  dropped: [(_, response) => response.destroy(), 'unknown', 'failed'],
};
const TOOLS = [...Object.keys(ANSWERS), 'hang'].flatMap((name) => [
  { name, inputSchema: { type: 'object' } },
  { name: `${name}_read`, inputSchema: { type: 'object' }, annotations: { readOnlyHint: true } },
]);

// `ran` has the name of each tool that was called, and `release()` answers those that hang.
async function openServer() {
  const ran = [];
  const hanging = [];
  const server = createServer(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(405).end();
    const { id, method, params } = JSON.parse(Buffer.concat(await request.toArray()));
    if (method === 'tools/call') ran.push(params.name);
    if (id === undefined) return response.writeHead(202).end();
    if (method === 'initialize') return result({ protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo: { name: 's', version: '1' } })(id, response);
    if (method === 'tools/list') return result({ tools: TOOLS })(id, response);
    if (method === 'ping') return result({})(id, response);
    if (method !== 'tools/call') return error(-32601, 'Method not found')(id, response);
    return params.name === 'hang' ? hanging.push([id, response]) : ANSWERS[params.name.replace('_read', '')][0](id, response);
  }).listen(0, '127.0.0.1').unref();
  await once(server, 'listening');
  const release = () => hanging.splice(0).forEach((waiting) => ANSWERS.fine[0](...waiting));
  return { url: `http://127.0.0.1:${server.address().port}/mcp`, ran, release };
}

const FRONTS = {
  proxy: (profile, url) => new StdioAssistant(profile, ['proxy', url]),
  tap: (profile, url) => new StdioAssistant(profile, ['tap', url]),
  'tap --http': HttpAssistant.start,
};
const history = async (profile) => (await profile.cli(['history', '--limit', '1000'])).reverse();
const outcomes = async (profile) => (await history(profile)).map(({ tool, outcome }) => [tool, outcome]);
const expected = Object.entries(ANSWERS).flatMap(([name, [, write, read]]) => [[name, write], [`${name}_read`, read]]);

test('call: each kind of answer has its outcome', async () => {
  const [profile, server] = [new Profile(), await openServer()];
  for (const [tool] of expected) await profile.attempt(['call', server.url, tool]);
  assert.deepEqual(await outcomes(profile), expected);
});

for (const [front, start] of Object.entries(FRONTS)) {
  test(`${front}: each kind of answer has the same outcome, under the assistant's name`, async () => {
    const [profile, server] = [new Profile(), await openServer()];
    const assistant = await (await start(profile, server.url)).shakeHands();
    const told = {};
    for (const [tool] of expected) told[tool] = (await assistant.call(tool)).error;
    await assistant.close();
    assert.deepEqual((await outcomes(profile)).sort(), expected.toSorted());
    assert.deepEqual(new Set((await history(profile)).map(({ caller }) => caller)), new Set([CLIENT.name]));
    assert.deepEqual(server.ran.filter((name) => !name.endsWith('_read')), Object.keys(ANSWERS));
    assert.deepEqual(told.internal, { code: -32603, message: 'Internal error' });
    assert.deepEqual([told.forbidden.data, told.dropped.data], [{ outcome: 'rejected' }, { outcome: 'unknown' }]);
  });

  test(`${front}: a kill leaves a write unknown`, async () => {
    const [profile, server] = [new Profile(), await openServer()];
    const assistant = await (await start(profile, server.url)).shakeHands();
    assistant.call('hang').catch(() => {});
    await until('the write', () => server.ran.length > 0);
    await assistant.kill();
    assert.deepEqual(await outcomes(profile), [['hang', 'unknown']]);
  });
}

test('a write that cannot be recorded is not sent, and the assistant is told so', async () => {
  const [profile, server] = [new Profile(), await openServer()];
  fs.mkdirSync(path.join(profile.home, 'digest.key'), { recursive: true });
  const assistant = await FRONTS.proxy(profile, server.url).shakeHands();
  assert.deepEqual((await assistant.call('fine')).error.data, { outcome: 'rejected' });
  assert.ok((await assistant.call('fine_read')).result);
  await assistant.close();
  assert.deepEqual(server.ran, ['fine_read']);
});

test('a cancelled write is unknown if it has left, and else never leaves', async () => {
  const [profile, server] = [new Profile(), await openServer()];
  const assistant = await FRONTS.proxy(profile, server.url).shakeHands();
  const cancel = (requestId) => ({ method: 'notifications/cancelled', params: { requestId } });
  assistant.write({ id: 'early', method: 'tools/call', params: { name: 'fine' } }, cancel('early'));
  assistant.write({ method: 'tools/call', params: { name: 'fine' } }, { id: 'late', method: 'tools/call', params: { name: 'hang' } });
  await until('the write', () => server.ran.length > 0);
  assistant.write(cancel('late'));
  assert.deepEqual(await assistant.close(), [0, null]);
  assert.deepEqual(server.ran, ['hang']);
  assert.deepEqual(await outcomes(profile), [['hang', 'unknown']]);
  assert.equal(assistant.heard.length, 1);
});

test('forty proxies on one profile lose no record', async () => {
  const [profile, server] = [new Profile(), await openServer()];
  const tools = ['fine', 'fine_read', 'fine', 'fine_read', 'fine'];
  await Promise.all(Array.from({ length: 40 }, async () => {
    const assistant = await FRONTS.proxy(profile, server.url).shakeHands();
    await Promise.all(tools.map((tool) => assistant.call(tool)));
    await assistant.close();
  }));
  assert.deepEqual((await outcomes(profile)).map(([, outcome]) => outcome), Array(200).fill('ok'));
  assert.equal(server.ran.length, 200);
});

test('a client past the limit ends an idle session, and never a busy one', async () => {
  const [profile, server] = [new Profile(), await openServer()];
  const first = await (await HttpAssistant.start(profile, server.url)).shakeHands();
  const calls = [first.call('hang')];
  await until('the write', () => server.ran.length === 1);
  const others = [];
  while (others.length < 32) others.push(await new HttpAssistant(first.url).shakeHands());
  assert.equal((await others.shift().ask('ping')).status, 404);

  calls.push(...others.map((other) => other.call('hang')));
  await until('the writes', () => server.ran.length === 32);
  assert.equal((await new HttpAssistant(first.url).ask('initialize', GREETING)).status, 503);
  server.release();
  for (const answer of await Promise.all(calls)) assert.ok(answer.result);
  await first.close();
});

const stdioAddress = (script, ...words) => `stdio:${[process.execPath, fileURLToPath(new URL(script, import.meta.url)), ...words].map((word) => JSON.stringify(word)).join(' ')}`;
const MODERN_SERVER = stdioAddress('../interop/modern-mcp.mjs', '--stdio');
const MODERN = {
  _meta: {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientInfo': CLIENT,
    'io.modelcontextprotocol/clientCapabilities': { roots: {}, sampling: {}, elicitation: { form: {}, url: {} }, extensions: { 'io.modelcontextprotocol/tasks': {} } },
  },
};
const NAME = { name: { action: 'accept', content: { name: 'Ada' } } };
const resultOf = async (profile, { id }) => JSON.stringify((await profile.cli(['history', 'show', `${id}`])).result);

test('rounds of input are one call, which is unknown if the assistant leaves it', async () => {
  const profile = new Profile();
  const assistant = FRONTS.proxy(profile, MODERN_SERVER);
  const { result: asked } = await assistant.call('interview', {}, MODERN);
  assert.equal(asked.resultType, 'input_required');
  assert.deepEqual(await outcomes(profile), [['interview', 'running']]);
  await assistant.call('interview', {}, { ...MODERN, inputResponses: NAME, requestState: asked.requestState });
  await assistant.call('interview', {}, MODERN);
  await assistant.close();
  const entries = await history(profile);
  assert.deepEqual(entries.map(({ outcome, caller }) => [outcome, caller]), [['ok', CLIENT.name], ['unknown', CLIENT.name]]);
  assert.match(await resultOf(profile, entries[0]), /Ada/);
});

test("a task's call ends with the task", async () => {
  const profile = new Profile();
  const assistant = FRONTS.proxy(profile, MODERN_SERVER);
  const about = async (method, { taskId }, more) => (await assistant.ask(method, { taskId, ...MODERN, ...more })).result;
  const { result: task } = await assistant.call('research', { endless: false }, MODERN);
  await until('the question', async () => (await about('tasks/get', task)).status === 'input_required');
  assert.deepEqual(await outcomes(profile), [['research', 'running']]);
  await about('tasks/update', task, { inputResponses: NAME });
  await until('the end', async () => (await about('tasks/get', task)).status === 'completed');
  await about('tasks/get', task);
  await about('tasks/cancel', (await assistant.call('research', { endless: true }, MODERN)).result);
  await assistant.close();
  const entries = await history(profile);
  assert.deepEqual(entries.map(({ outcome }) => outcome), ['ok', 'unknown']);
  assert.match(await resultOf(profile, entries[0]), /Ada/);
  assert.match(entries[1].error, /assistant cancelled/);
});

test("an older task's call ends with its result", async () => {
  const profile = new Profile();
  const assistant = await FRONTS.tap(profile, stdioAddress('../node_modules/@modelcontextprotocol/server-everything/dist/index.js')).shakeHands();
  await until('the tool', async () => (await assistant.ask('tools/list')).result.tools.some(({ name }) => name === 'simulate-research-query'));
  const { result: { task } } = await assistant.call('simulate-research-query', { topic: 'tides' }, { task: {} });
  assert.deepEqual(await outcomes(profile), [['simulate-research-query', 'running']]);
  await assistant.ask('tasks/result', { taskId: task.taskId });
  await assistant.close();
  const entries = await history(profile);
  assert.deepEqual(entries.map(({ outcome }) => outcome), ['ok']);
  assert.match(await resultOf(profile, entries[0]), /Research Report: tides/);
});

test('a translated call is recorded too', async () => {
  const profile = new Profile();
  const assistant = await FRONTS.proxy(profile, MODERN_SERVER).shakeHands();
  await assistant.call('route', { region: 'eu' });
  assistant.call('wait', {}, { _meta: { progressToken: 1 } }).catch(() => {});
  await until('progress', () => assistant.heard.some(({ method }) => method === 'notifications/progress'));
  assert.deepEqual(await assistant.kill('SIGINT'), [0, null]);
  assert.deepEqual(await outcomes(profile), [['route', 'ok'], ['wait', 'unknown']]);
});
