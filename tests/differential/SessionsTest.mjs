// What one call cannot show: where cookies go, and sessions over several calls and through the proxy.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { randomBytes } from 'node:crypto';
import { test } from 'node:test';
import { Profile } from '../soak/programs.mjs';
import { OddServer } from './odd-server.mjs';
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

test('a cookie goes back through the proxy, which says so once', async () => {
  const proxy = throughProxy(new Profile(), [(await openSticky()).url]);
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
