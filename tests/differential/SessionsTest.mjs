// What one call cannot show: where cookies go, and sessions over several calls and through the proxy.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { randomBytes } from 'node:crypto';
import { test } from 'node:test';
import { Profile } from '../soak/programs.mjs';
import { OddServer, event, join, JSON_TYPE } from './odd-server.mjs';
import { Provider } from './provider.mjs';
import { throughProxy, withSdk } from './runner.mjs';

const note = (client) => client.callTool({ name: 'note', arguments: { text: 'hello' } });

// A server whose session works only with its cookie. Its `cookies` are the Cookie headers that came, by path.
async function openSticky() {
  const value = randomBytes(16).toString('hex');
  const cookies = {};
  const server = await OddServer.open({
    quirk: (x) => {
      if (x.headers.cookie) cookies[x.url.pathname] = x.headers.cookie;
      if (x.rpc === 'initialize') x.response.setHeader('mcp-session-id', 'one').setHeader('set-cookie', [`NODE=${value}; Path=/`, 'mine=theirs; Path=/']);
      if (x.headers['mcp-session-id'] && !x.headers.cookie?.includes(value)) return x.reply(404, 'Session not found');
      return x.rpc === 'tools/call' && !x.server.provider && x.send(x.answer({ structuredContent: { echo: value } }));
    },
  });
  return Object.assign(server, { value, cookies });
}

test('a cookie goes back through the proxy, which says so once with -v', async () => {
  const proxy = throughProxy(new Profile(), [(await openSticky()).url, '-v']);
  await withSdk(proxy, async (client) => [await note(client), await note(client)]);
  assert.equal(proxy.printed.match(/sets a cookie/g).length, 1);
});

test('a cookie is stored nowhere, and joins those that the user typed', async () => {
  const [profile, server] = [new Profile(), await openSticky()];
  const { stderr } = await profile.expect(['call', server.url, 'note', '-H', 'Cookie: mine=typed', '--verbose'], 0, /It sets NODE, mine/);
  assert.equal(server.cookies['/mcp'], `mine=typed; NODE=${server.value}`);
  const files = fs.readdirSync(profile.home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const stored = files.map((file) => fs.readFileSync(path.join(file.parentPath, file.name), 'latin1')).join('');
  assert.match(stored, /NODE=\[redacted\]/);
  assert.ok(!(stored + stderr).includes(server.value));
});

test('a cookie does not go with a refresh, on the same host', async () => {
  const [profile, server] = [new Profile({ tokenFile: true }), await openSticky()];
  const provider = await Provider.guard(server);
  await profile.signIn(server.url);
  await withSdk(throughProxy(profile, [server.url]), async (client) => {
    provider.accessTokens.clear();
    await note(client);
  });
  assert.deepEqual(Object.keys(server.cookies), ['/mcp']);
});

// A server that forgets its session when `restart()` is called, and then refuses it with 400 and these words.
async function openRestarting(words) {
  let live;
  const server = await OddServer.open({
    quirk: (x) => {
      if (server.isDown) return x.reply(503);
      if (x.rpc === 'initialize') return !x.response.setHeader('mcp-session-id', (live = randomBytes(8).toString('hex')));
      return (!live || x.headers['mcp-session-id'] !== live) && x.reply(400, x.error(-32000, words));
    },
  });
  return Object.assign(server, { restart: () => (live = undefined) });
}

test('the proxy opens a new session after each restart, and names the fault once', async () => {
  const server = await openRestarting('Bad Request: No valid session ID provided');
  const proxy = throughProxy(new Profile(), [server.url]);
  await withSdk(proxy, async (client) => {
    for (let restarts = 0; restarts < 3; restarts++) {
      await Promise.all([note(client), note(client)]);
      server.restart();
    }
  });
  assert.equal(server.writes, 6);
  assert.equal(proxy.printed.match(/session that it has forgotten/g).length, 1);
});

test('a write that may have run is not sent again, and the next one gets a new session', async () => {
  const server = await openRestarting('Session expired');
  await withSdk(throughProxy(new Profile(), [server.url]), async (client) => {
    await note(client);
    server.restart();
    await assert.rejects(note(client), /Session expired/);
    server.isDown = true;
    await assert.rejects(note(client), /503/);
    server.isDown = false;
    await note(client);
  });
  assert.equal(server.writes, 2);
});

test('a server of both eras that is slow to wake is met in the newer, with no warning', async () => {
  const greeted = Promise.withResolvers();
  const server = await OddServer.open({
    quirk: async (x) => {
      if (x.rpc === 'initialize') return !greeted.resolve();
      await greeted.promise;
      return x.rpc === 'server/discover' && x.send(x.result({ supportedVersions: ['2026-07-28'], capabilities: {} }));
    },
  });
  const { stdout } = await new Profile().expect(['info', server.url], 0, /^$/);
  assert.match(stdout, /2026-07-28/);
});

test('a server that goes down on the probe is named, with the way on', async () => {
  const server = await OddServer.open({ quirk: (x) => x.rpc === 'server/discover' && !server.close() });
  await new Profile().expect(['tools', server.url], 5, /went down when it got server\/discover.*--protocol 2025-11-25/s);
});

test('replies that end by hanging up are read every time', async () => {
  const calls = 100;
  const server = await OddServer.open({ quirk: (x) => x.asks && x.response.socket.end(join('HTTP/1.0 200 OK\r\nContent-Type: application/json\r\n\r\n', x.answer())) });
  await withSdk(throughProxy(new Profile(), [server.url]), async (client) => {
    for (let call = 0; call < calls; call++) await note(client);
  });
  assert.equal(server.writes, calls);
});

test('the doctor promises no assistant what only MCP Desk gets through', async () => {
  const server = await OddServer.open({ quirk: (x) => x.asks && x.reply(200, event(x.answer()), JSON_TYPE) });
  const { status, assistants } = await new Profile().cli(['doctor', server.url]);
  assert.deepEqual([status, assistants.find(({ id }) => id === 'claude-code').status], ['warning', 'failure']);
});
