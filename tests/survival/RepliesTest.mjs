// Whatever comes back for a write, it is sent once, the cause is named, and the journal keeps it as unknown.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { Profile, until } from '../soak/programs.mjs';
import { CARRIERS, Stage, answer, rpc } from './stage.mjs';

const latin1 = (text) => Buffer.from(text, 'latin1');
// The official TypeScript SDK puts the id last.
const idLast = (id) => JSON.stringify({ result: { content: [{ type: 'text', text: 'café' }] }, jsonrpc: '2.0', id });

// With no timeout, only the program's own insight can end the call.
async function expectUnknown(carrier, act, cause, timeout = '0') {
  const profile = new Profile();
  const stage = Object.assign(await Stage.open(carrier, profile), { act });
  await profile.expect(['call', stage.address, 'act', 'note=kept', '--timeout', timeout], 6, cause);
  const [entry] = await profile.cli(['history']);
  assert.deepEqual([entry.outcome, entry.arguments, stage.count('tools/call')], ['unknown', { note: 'kept' }, 1]);
  assert.match(entry.error, cause);
}

const UNREADABLE = {
  'truncated': [(id) => answer(id).slice(0, -3), /Not valid JSON/],
  'truncated before its id': [(id) => idLast(id).slice(0, 20), /Not valid JSON/],
  'malformed': [(id) => answer(id).replace('"done"', 'NaN'), /Not valid JSON/],
  'Latin-1 and truncated': [(id) => latin1(idLast(id)).subarray(0, -1), /Not valid JSON/],
  'empty-handed': [(id) => rpc({ id }), /no JSON-RPC message/],
};

for (const carrier of CARRIERS) {
  for (const [fault, [bytes, cause]] of Object.entries(UNREADABLE)) {
    test(`${carrier}: an answer that is ${fault}`, () => expectUnknown(carrier, ({ id, send }) => send(bytes(id)), cause));
  }

  test(`${carrier}: the server dies in mid-answer`, () => expectUnknown(carrier, ({ stream }) => {
    stream.write(' ', () => stream.destroy());
  }, /closed the connection|exited with status/));
}

test('what only looks like an answer fails no call', async () => {
  const profile = new Profile();
  const stage = await Stage.open('stdio', profile);
  stage.act = ({ id, send }) => [`Sending ${answer(id)}`, '{"error":"cache miss"}', `{"id":${id}}`, `{"id":${id},"level":"info"`,
    rpc({ id, method: 'ping' }).slice(0, -1), answer(id + 7).slice(0, -1), answer(id)].forEach(send);
  await profile.expect(['call', stage.address, 'act'], 0, /no message/);
});

test('an answer under the id of another call is not taken for that one', async () => {
  const profile = new Profile();
  const stage = await Stage.open('body', profile);
  const waiting = [];
  stage.methods['tools/call'] = (call) => {
    if (stage.count('tools/call') === 1) return call.send(answer(call.id));
    if (waiting.push(call) === 2) waiting.forEach(({ send }, i) => send(answer(waiting[1 - i].id)));
  };
  const { code, stdout } = await profile.attempt(['bench', stage.address, 'ping', '-n', '2', '-c', '2']);
  assert.equal(code, 1, stdout);
  assert.match(stdout, /2 .*another id/);
});

for (const carrier of ['events', 'sse', 'stdio']) {
  test(`${carrier}: of two answers the first stands`, async () => {
    const profile = new Profile();
    const stage = await Stage.open(carrier, profile);
    stage.act = ({ id, stream, frame }) => stream.write(Buffer.concat([frame(answer(id, 'first')), frame(answer(id, 'second'))]));
    assert.equal((await profile.expect(['call', stage.address, 'act'], 0, /twice/)).stdout, 'first\n');
  });
}

describe('what only a timeout can end', { concurrency: true }, () => {
  for (const carrier of CARRIERS) {
    test(`${carrier}: a wrong id`, () => expectUnknown(carrier, ({ id, send }) => send(answer(id + 1000)), /another id|wrong id/, '5'));

    test(`${carrier}: a reply that drips and never ends`, () => expectUnknown(carrier, ({ stream }) => {
      const drip = setInterval(() => stream.write(carrier === 'events' ? ': alive\n\n' : ' '), 100);
      stream.on('close', () => clearInterval(drip));
    }, /did not answer within 5 s/, '5'));
  }
});

test('a server that has gone takes no write, and the journal says so', async () => {
  const profile = new Profile();
  const stage = await Stage.open('body', profile);
  const list = stage.methods['tools/list'];
  stage.methods['tools/list'] = (call) => {
    call.stream.setHeader('connection', 'close');
    stage.server._handle.close();
    list(call);
  };
  await profile.expect(['call', stage.address, 'act'], 5, /cannot be reached/);
  assert.equal((await profile.cli(['history']))[0].outcome, 'not-sent');
});

async function openFollowable(profile) {
  const stage = await Stage.open('body', profile);
  stage.methods['resources/subscribe'] = ({ id, send }) => send(rpc({ id, result: {} }));
  stage.methods['resources/read'] = ({ id, send }) => send(rpc({ id, result: { contents: [{ uri: 'a://b', text: `read ${stage.count('resources/read')}` }] } }));
  return stage;
}

test('following ends with the reason where the server cannot report changes', async () => {
  const profile = new Profile();
  const stage = await openFollowable(profile);
  await profile.expect(['read', stage.address, 'a://b', '--follow'], 5, /does not report changes.*HTTP 405/);
  stage.onGet = (response) => response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
  delete stage.methods['resources/subscribe'];
  await profile.expect(['read', stage.address, 'a://b', '--follow'], 5, /does not offer resources\/subscribe/);
});

test('following tells of an outage, catches up after it, and ends when the stream is refused', async () => {
  const profile = new Profile();
  const stage = await openFollowable(profile);
  const gets = [];
  stage.onGet = (response) => gets.push(response);
  const grant = (response) => response.writeHead(200, { 'content-type': 'text/event-stream' }).write('retry: 20\n\n');
  const follower = profile.start('mcpdesk-cli', ['read', stage.address, 'a://b', '--follow']);
  const next = async (words) => {
    await until(words, () => follower.printed.includes(words) && gets.length);
    return gets.shift();
  };
  const first = await next('read 1');
  grant(first);
  first.end();
  (await next('read 1')).writeHead(503).end();
  const resumed = await next('Updates have stopped');
  grant(resumed);
  await until('a new read', () => follower.printed.includes('read 2'));
  resumed.end();
  (await next('read 2')).writeHead(405).end();
  await follower.failed.catch(() => {});
  assert.equal(follower.exitCode, 5);
  assert.match(follower.printed, /does not report changes/);
});
