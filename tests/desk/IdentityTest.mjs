// A stored call goes to the server that it was made for, with the settings that it had, or asks.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { NOTE, OddServer } from '../differential/odd-server.mjs';
import { Profile } from '../soak/programs.mjs';

const ANY = /(?:)/;
const KEYED = { name: 'keyed', annotations: { destructiveHint: false }, inputSchema: { type: 'object', required: ['idempotencyKey'], properties: { idempotencyKey: { type: 'string', format: 'uuid' }, text: { type: 'string' } } } };
const TOOLS = [NOTE, KEYED, { name: 'wipe', annotations: { destructiveHint: true }, inputSchema: { type: 'object' } }, { name: 'peek', annotations: { readOnlyHint: true }, inputSchema: { type: 'object' } }];

// Its `calls` are the headers of each tool call. While `fails` is set, it answers them with 504.
async function open(context) {
  const server = await OddServer.open({
    quirk: (x) => {
      if (x.rpc === 'tools/list') return x.send(x.answer({ tools: TOOLS }));
      if (x.rpc === 'tools/call') server.calls.push(x.headers);
      return x.rpc === 'tools/call' && server.fails && x.reply(504);
    },
  });
  context.after(() => server.close());
  return [new Profile({ tokenFile: true }), Object.assign(server, { calls: [], fails: false })];
}

const keyFor = (name) => `X-Api-Key: ${name}${randomBytes(12).toString('hex')}`;

function editServers(profile, change) {
  const file = path.join(profile.home, 'servers.json');
  const saved = JSON.parse(fs.readFileSync(file));
  change(saved.servers);
  fs.writeFileSync(file, JSON.stringify(saved));
}

function stored(profile) {
  const names = fs.readdirSync(profile.home).filter((name) => name.startsWith('history.sqlite'));
  return names.map((name) => fs.readFileSync(path.join(profile.home, name), 'latin1')).join('');
}

async function leaveUnknown(profile, server, words) {
  server.fails = true;
  await profile.expect(['call', ...words], 6, /unknown/);
  server.fails = false;
}

test('two servers that differ in a key are two servers, whatever they are called', async (context) => {
  const [profile, server] = await open(context);
  for (const name of ['live', 'test']) await profile.cli(['servers', 'add', name, server.url, '-H', keyFor(name)]);
  await leaveUnknown(profile, server, ['test', 'note', 'text=from-test']);
  await profile.expect(['history', 'retry', '1', '--server', 'live', '--yes'], 2, /same server/);
  await profile.cli(['call', 'live', 'note', 'text=from-test']);
  await profile.cli(['call', 'test', 'peek', 'text=only-in-test', '--no-validate']);
  assert.doesNotMatch(JSON.stringify(await profile.cli(['bundle', 'live', '--preview'])), /only-in-test/);

  editServers(profile, (servers) => ([servers[0].name, servers[1].name] = ['test', 'renamed']));
  await profile.expect(['call', 'renamed', 'note', 'text=from-test'], 3, /still unknown/);
  await profile.cli(['history', 'retry', '1', '--yes']);
  assert.match(server.calls.at(-1)['x-api-key'], /^test/);
  assert.equal((await profile.cli(['history', 'list', '--server', 'renamed'])).length, 3);
});

test('a retry is called safe only with an id, and otherwise asks', async (context) => {
  const [profile, server] = await open(context);
  await leaveUnknown(profile, server, [server.url, 'note']);
  assert.doesNotMatch((await profile.expect(['call', server.url, 'note'], 3, /twice/)).stderr, /safe|history retry/);
  await profile.expect(['history', 'retry', '1'], 3, /no id/);
  assert.equal(server.calls.length, 1);

  await leaveUnknown(profile, server, [server.url, 'keyed']);
  await profile.expect(['call', server.url, 'keyed'], 3, /safely/);
  await profile.cli(['history', 'retry', '2']);
});

test('a retry names the settings that it would lack', async (context) => {
  const [profile, server] = await open(context);
  await profile.cli(['servers', 'add', 'm', server.url]);
  await leaveUnknown(profile, server, ['m', 'keyed', '-H', 'X-Env: staging']);
  await profile.expect(['history', 'retry', '1'], 3, /header x-env/);
  await profile.expect(['history', 'retry', '1', '-H', 'X-Env: production'], 3, /header x-env/);
  await profile.cli(['history', 'retry', '1', '-H', 'X-Env: staging']);
  assert.deepEqual(server.calls.map((headers) => headers['x-env']), ['staging', 'staging']);
});

test('a saved call follows its server, and asks if that has changed', async (context) => {
  const [profile, server] = await open(context);
  await profile.cli(['servers', 'add', 'm', server.url, '-H', 'X-Env: staging']);
  await profile.cli(['call', 'm', 'note', '--save', 'mine']);
  await profile.cli(['servers', 'add', 'm', 'm', '--replace', '--timeout', '99']);
  await profile.cli(['saved', 'run', 'mine']);
  await profile.cli(['saved', 'run', 'mine', '-H', 'X-Env: chosen']);
  await profile.cli(['servers', 'add', 'm', 'm', '--replace', '-H', 'X-Env: production']);
  await profile.expect(['saved', 'run', 'mine'], 3, /header x-env/);
  await profile.cli(['servers', 'add', 'm', `${server.url}?new`, '--replace']);
  await profile.expect(['saved', 'run', 'mine'], 3, /would now go to .*\?new/);
  await profile.cli(['saved', 'run', 'mine', '--server', server.url]);
  assert.deepEqual(server.calls.map((headers) => headers['x-env']), ['staging', 'staging', 'chosen', undefined]);
});

test('two servers each keep their call of one name', async (context) => {
  const [profile, server] = await open(context);
  for (const name of ['dev', 'prod']) {
    await profile.cli(['servers', 'add', name, server.url, '-H', keyFor(name)]);
    await profile.cli(['call', name, 'note', '--save', 'mine']);
  }
  await profile.expect(['saved', 'run', 'mine'], 2, /dev, prod/);
  await profile.cli(['saved', 'run', 'mine', '--server', 'dev']);
  await profile.cli(['saved', 'remove', 'mine', '--server', 'dev']);
  await profile.cli(['saved', 'run', 'mine']);
  assert.deepEqual(server.calls.map((headers) => headers['x-api-key'].slice(0, 3)), ['dev', 'pro', 'dev', 'pro']);
});

test('removing a server leaves only its unknown writes', async (context) => {
  const [profile, server] = await open(context);
  for (const name of ['gone', 'kept']) {
    await profile.cli(['servers', 'add', name, server.url, '-H', keyFor(name)]);
    await profile.cli(['call', name, 'note', `text=typed-for-${name}`, '--save', name]);
  }
  await leaveUnknown(profile, server, ['gone', 'keyed']);
  assert.match(stored(profile), /typed-for-gone/);
  await profile.cli(['servers', 'remove', 'gone']);
  assert.doesNotMatch(stored(profile), /typed-for-gone/);
  assert.deepEqual((await profile.cli(['saved', 'list'])).map((call) => call.name), ['kept']);
  assert.deepEqual((await profile.cli(['history', 'list'])).map((call) => call.outcome), ['unknown', 'ok']);
  await profile.expect(['history', 'retry', '3'], 3, /header x-api-key/);
});

test('caution decides which calls ask first', async (context) => {
  const [profile, server] = await open(context);
  const exits = {};
  for (const caution of ['none', 'normal', 'high']) {
    await profile.cli(['servers', 'add', caution, server.url, '--caution', caution]);
    exits[caution] = [];
    for (const tool of ['peek', 'note', 'wipe']) exits[caution].push((await profile.attempt(['call', caution, tool])).code);
  }
  assert.deepEqual(exits, { none: [0, 0, 0], normal: [0, 0, 3], high: [0, 3, 3] });
  await profile.expect(['call', 'high', 'note', '--yes'], 0, ANY);
});

test('a history that keeps no calls stores none', async (context) => {
  const [profile, server] = await open(context);
  await profile.cli(['history', 'limit', '--keep', '0']);
  await profile.cli(['call', server.url, 'note']);
  assert.deepEqual([await profile.cli(['history', 'list']), await profile.cli(['traffic', 'list'])], [[], []]);
});

test('a result over the limit keeps its start', async (context) => {
  const server = await OddServer.open({
    quirk: (x) => x.rpc === 'tools/call' && x.send(x.answer({ content: [{ type: 'text', text: `receipt 42 ${'and so on '.repeat(60_000)}` }] })),
  });
  context.after(() => server.close());
  const profile = new Profile();
  await profile.cli(['call', server.url, 'note']);
  const entry = await profile.cli(['history', 'show', '1']);
  assert.ok(entry.resultTooLarge && entry.result === undefined);
  assert.match(entry.resultStart, /^\{"content":\[\{"type":"text","text":"receipt 42 /);
});
