// What release 0.1.0 stored opens whole in today's programs. make.mjs says how the files were made.
import assert from 'node:assert/strict';
import { createHash, randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { test } from 'node:test';
import { World } from './world.mjs';

const RELEASE = path.join(import.meta.dirname, '0.1.0');
const [REFUND, COMMENT] = ['9', '11'];

// The practice server forgets its grants as it ends, so the stored one gets the tokens of a new one, made without
// MCP Desk.
async function newTokens({ tasks }) {
  const json = async (...request) => (await fetch(...request)).json();
  const issuer = await json(new URL('/.well-known/oauth-authorization-server', tasks));
  const redirect_uri = 'http://127.0.0.1/callback';
  const registration = { client_name: 'MCP Desk', redirect_uris: [redirect_uri], token_endpoint_auth_method: 'none', grant_types: ['authorization_code', 'refresh_token'] };
  const { client_id } = await json(issuer.registration_endpoint, { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(registration) });
  const code_verifier = randomBytes(32).toString('base64url');
  const shared = { client_id, redirect_uri, resource: tasks.href };
  const code_challenge = createHash('sha256').update(code_verifier).digest('base64url');
  const query = new URLSearchParams({ ...shared, response_type: 'code', scope: 'paperclip:read paperclip:write offline_access', code_challenge, code_challenge_method: 'S256' });
  let page = new URL(`${issuer.authorization_endpoint}?${query}`);
  while (page.origin === tasks.origin) {
    const response = await fetch(page, { redirect: 'manual' });
    assert.ok(response.headers.has('location'), await response.text());
    page = new URL(response.headers.get('location'), page);
  }
  const form = new URLSearchParams({ ...shared, grant_type: 'authorization_code', code: page.searchParams.get('code'), code_verifier });
  const tokens = await json(issuer.token_endpoint, { method: 'POST', body: form });
  const issued = Date.now();
  return { clientId: client_id, accessToken: tokens.access_token, refreshToken: tokens.refresh_token, issued, expires: issued + tokens.expires_in * 1000 };
}

// A world in which the released files are in place. `stored` holds the database's rows as the release left them.
async function released() {
  const world = await World.open();
  const values = world.values(await newTokens(world));
  const filled = (text) => text.replace(/\{\{(\w+)\}\}/g, (_, name) => values[name]);
  const read = (name) => filled(fs.readFileSync(path.join(RELEASE, name), 'utf8'));
  const file = (name) => path.join(world.profile.scratch, name);
  for (const name of fs.readdirSync(RELEASE, { recursive: true }).sort()) {
    if (fs.statSync(path.join(RELEASE, name)).isDirectory()) fs.mkdirSync(file(name), { recursive: true, mode: 0o700 });
    else fs.writeFileSync(file(filled(name)), read(name), { mode: 0o600 });
  }
  const database = new DatabaseSync(file('profile/history.sqlite'));
  database.function('bytes', (text) => Buffer.from(unescape(text), 'latin1'));
  database.exec(read('history.sql'));
  const stored = {
    calls: database.prepare('SELECT * FROM calls ORDER BY id').all(),
    traffic: database.prepare('SELECT CAST(id AS TEXT) AS id, server FROM traffic ORDER BY position').all(),
  };
  database.close();
  const exit = async (...words) => (await world.profile.attempt(words)).code;
  return Object.assign(world, { stored, file, exit, cli: (...words) => world.profile.cli(words) });
}

const dataOf = (result) => JSON.parse(result.content[0].text);

test('every server is there, and is reached with its own key', async () => {
  const { cli, shop, keys } = await released();
  assert.deepEqual((await cli('servers')).map(({ name }) => name).sort(), ['dev', 'live', 'prod', 'tasks', 'test']);
  for (const till of Object.keys(keys)) assert.deepEqual(dataOf(await cli('call', till, 'till')), { till });
  assert.deepEqual(shop.calls.map(({ key }) => key), [keys.live, keys.test]);
  const { mcpServers } = await cli('servers', 'export');
  assert.equal(mcpServers.test.headers['X-Region'], 'north');
  assert.equal(mcpServers.dev.env.DEBUG, '1');
});

test('every call is there, with its server, arguments and result', async () => {
  const { cli, stored } = await released();
  const outcomes = ['ok', 'ok', 'tool-error', 'ok', 'ok', 'ok', 'ok', 'ok', 'unknown', 'ok', 'unknown'];
  assert.deepEqual((await cli('history')).reverse().map(({ outcome }) => outcome), outcomes);
  const parsed = (column) => (column?.length ? JSON.parse(Buffer.from(column)) : undefined);
  for (const row of stored.calls) {
    const call = await cli('history', 'show', String(row.id));
    assert.deepEqual(
      [call.server, call.tool, Date.parse(call.started), call.arguments, call.result, [call.secretFields, call.generatedFields]],
      [row.server, row.tool, row.started, parsed(row.arguments), parsed(row.result), parsed(row.paths)],
    );
  }
  assert.deepEqual((await cli('history', '--server', 'test')).map(({ tool }) => tool), ['refund', 'till']);
});

test('every exchange is there', async () => {
  const { profile, cli, stored } = await released();
  const listed = await cli('traffic', 'list', '-n', '1000');
  assert.ok(stored.traffic.length > 50);
  assert.deepEqual(listed.map(({ id, server }) => `${id} ${server}`).sort(), stored.traffic.map(({ id, server }) => `${id} ${server}`).sort());
  const { exchange } = await cli('history', 'show', '1');
  assert.match((await profile.attempt(['traffic', 'show', exchange])).stdout, /größer[^]*order-1/);
});

test('every saved call runs on its own server, and a secret field is asked for again', async () => {
  const { cli, exit, shop, keys } = await released();
  assert.deepEqual((await cli('saved')).map(({ name }) => name).sort(), ['dev-till', 'lidar', 'live-till', 'prod-till', 'test-till']);
  for (const till of Object.keys(keys)) assert.deepEqual(dataOf(await cli('saved', 'run', `${till}-till`)), { till });
  assert.match(JSON.stringify(await cli('saved', 'run', 'lidar')), /lidar/i);
  assert.equal(await exit('history', 'rerun', '4'), 3);
  await cli('history', 'rerun', '4', 'phrase=again');
  assert.deepEqual(shop.calls.slice(2), [{ key: keys.live, name: 'unlock', arguments: { door: 'back', phrase: 'again' } }]);
});

test('the notes are there: a bundle finds the last report of the doctor', async () => {
  const { cli } = await released();
  const { doctor, calls } = await cli('bundle', '--preview');
  assert.ok(doctor.some(({ server }) => server === 'live'));
  assert.equal(calls.length, 11);
});

test('the sign-in calls with its stored token, and refreshes', async () => {
  const world = await released();
  const counts = async () => {
    const { registrations, grants, refreshes, replays } = await world.control('stats');
    return { registrations, grants, refreshes, replays };
  };
  const before = await counts();
  await world.cli('call', 'tasks', 'paperclip_connection');
  assert.deepEqual(await counts(), before);
  await world.control('faults', { name: 'expire-tokens', on: true });
  await world.cli('call', 'tasks', 'paperclip_connection');
  await world.cli('call', 'tasks', 'paperclip_connection');
  assert.deepEqual(await counts(), { ...before, refreshes: 1 });
  await world.cli('logout', 'tasks');
  assert.ok((await world.control('stats')).revocations > 0);
});

test('an unknown write stops its twin, and its retry has the same id and key', async () => {
  const world = await released();
  const { cli, exit, shop, keys } = world;
  const [refund, comment] = [await cli('history', 'show', REFUND), await cli('history', 'show', COMMENT)];
  assert.equal(await exit('call', 'test', 'refund', 'orderId=order-1'), 3);
  assert.equal(await exit('call', 'tasks', comment.tool, `taskId=${comment.arguments.taskId}`, 'body=Any news?'), 3);
  assert.deepEqual([shop.calls, (await world.control('stats')).writes], [[], 0]);

  await cli('history', 'retry', REFUND);
  assert.deepEqual(shop.calls, [{ key: keys.test, name: 'refund', arguments: refund.arguments }]);
  await cli('history', 'retry', COMMENT);
  assert.deepEqual((await cli('history', '-n', '1'))[0].arguments, comment.arguments);
  assert.equal((await world.control('stats')).writes, 1);
  assert.deepEqual(await cli('history', '--unsettled'), []);
});

test('the bundle shows, replays with its results compared, and makes a suite', async () => {
  const { profile, cli, file, shop } = await released();
  assert.match((await cli('bundle', 'show', file('bundle.json'))).summary, /An order is missing[^]*There is no such order[^]*No step fails/);
  const { code, stdout } = await profile.attempt(['replay', file('bundle.json'), 'live', '--yes', '--var', 'phrase=again', '--json']);
  assert.deepEqual([code, JSON.parse(stdout).map(({ verdict }) => verdict)], [1, ['same', 'same', 'reproduced', 'same']]);
  assert.deepEqual(shop.calls.map((call) => call.arguments), [
    { item: 'Tea for ${two}, größer', cents: 450 }, { orderId: 'order-1' }, { orderId: 'none' }, { door: 'back', phrase: 'again' },
  ]);
  assert.equal((await cli('bundle', 'suite', file('bundle.json'))).steps.length, 4);
});

test('the bundle is served as a mock', async () => {
  const { profile, cli, file } = await released();
  const mock = `stdio:${[path.join(profile.programs, 'mcpdesk-cli'), 'mock', file('bundle.json')].map((word) => JSON.stringify(word)).join(' ')}`;
  assert.deepEqual(dataOf(await cli('call', mock, 'read_order', 'orderId=order-1')), { item: 'Tea for ${two}, größer', cents: 450 });
});

test('the suite runs, and carries its id', async () => {
  const { cli, file, shop } = await released();
  await cli('call', 'live', 'create_order', 'item=Another');
  const [report] = await cli('test', 'live', file('suite.json'));
  assert.deepEqual(report.steps.map(({ status }) => status), ['passed', 'passed']);
  assert.deepEqual(shop.calls.at(-1).arguments, { orderId: 'order-2' });
});

test('the catalog diffs', async () => {
  const { profile, exit, file, shop } = await released();
  assert.equal(await exit('diff', file('catalog.json'), 'live', '--strict'), 0);
  shop.tools = shop.tools.filter(({ name }) => name !== 'refund');
  const { code, stdout } = await profile.attempt(['diff', file('catalog.json'), 'live']);
  assert.equal(code, 1);
  assert.match(stdout, /refund/);
});
