// How a stdio server is found, what it is given and how it is stopped, when no terminal has started MCP Desk.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { throughProxy, withSdk } from '../differential/runner.mjs';
import { Profile, until } from '../soak/programs.mjs';

const UNRULY = path.join(import.meta.dirname, 'unruly-server.mjs');
const DIRECT = `stdio:"${process.execPath}" "${UNRULY}" --stdio`;
const EXPORTS = 'export PATH="$HOME/manager/bin:$PATH" FROM_SHELL=yes';

// A home whose version manager has `runner`, a script that needs the `runtime` beside it, as npx needs node.
function desktop(files = {}) {
  const profile = new Profile({ tokenFile: true });
  Object.assign(profile.env, { PATH: '/usr/bin:/bin', SHELL: '/bin/bash' });
  profile.file = (name) => path.join(profile.scratch, name);
  profile.write = (name, text) => {
    fs.mkdirSync(path.dirname(profile.file(name)), { recursive: true });
    fs.writeFileSync(profile.file(name), text, { mode: 0o700 });
  };
  profile.write('manager/bin/runtime', `#!/bin/sh\nexec "${process.execPath}" "${UNRULY}" --stdio\n`);
  profile.write('manager/bin/runner', '#!/usr/bin/env runtime\n');
  for (const [name, text] of Object.entries(files)) profile.write(name, text);
  return profile;
}

const variablesOf = async (profile, server, words = [], env = {}) => (await profile.cli(['call', server, 'seen', ...words], env)).structuredContent.env;

describe('the login shell', { concurrency: true }, () => {
  const START_UP_FILES = {
    'a PATH in .bashrc alone': { '.bashrc': EXPORTS },
    'a PATH in .profile alone': { '.profile': EXPORTS },
    'noise and a question': { '.profile': 'echo PATH=/nowhere; echo oops >&2', '.bashrc': `seq 100000; printf 'A=1\\0'; read -r answer; ${EXPORTS}` },
    'a daemon that keeps the output open': { '.bashrc': `sleep 20 & ${EXPORTS}` },
    'a .bashrc that becomes another program': { '.profile': EXPORTS, '.bashrc': 'exec cat' },
    'a .bashrc that hangs': { '.profile': EXPORTS, '.bashrc': 'sleep 600' },
  };
  for (const [name, files] of Object.entries(START_UP_FILES)) {
    test(`gives the PATH, and no other variable, with ${name}`, async () => {
      const profile = desktop(files);
      const variables = await variablesOf(profile, 'stdio:runner');
      assert.ok(variables.PATH.startsWith(`${profile.file('manager/bin')}:`), variables.PATH);
      assert.equal(variables.FROM_SHELL, undefined);
    });
  }

  test('is not asked where nothing is missing, and else once', async () => {
    const profile = desktop({ '.bashrc': `echo asked >> "$HOME/asked"; ${EXPORTS}` });
    await variablesOf(profile, DIRECT);
    await variablesOf(profile, `stdio:${profile.file('manager/bin/runner')}`);
    assert.ok(!fs.existsSync(profile.file('asked')));
    await profile.expect(['doctor', 'stdio:runner'], 0, /^/);
    assert.equal(fs.readFileSync(profile.file('asked'), 'utf8'), 'asked\n');
  });

  test('gives the program that a script elsewhere needs', async () => {
    const profile = desktop({ '.bashrc': EXPORTS, 'project/serve': '#!/usr/bin/env runtime\n' });
    await variablesOf(profile, `stdio:${profile.file('project/serve')}`);
  });

  test('gives the variables that an imported entry refers to, unless we have them', async () => {
    const profile = desktop({ '.bashrc': `${EXPORTS} OURS=shell` });
    profile.write('mcp.json', JSON.stringify({ mcpServers: { mine: { command: 'runner', env: { MODE: '${FROM_SHELL}-${OURS}' } } } }));
    await profile.expect(['servers', 'import', profile.file('mcp.json')], 0, /^/);
    await profile.expect(['servers', 'approve', 'mine', '--yes'], 0, /^/);
    assert.equal((await variablesOf(profile, 'mine', [], { OURS: 'ours' })).MODE, 'yes-ours');
  });

  test('is asked by a proxy that a desktop assistant starts, and not by one in a terminal', async () => {
    const profile = desktop({ '.bashrc': EXPORTS });
    const pathWith = (env) => withSdk(throughProxy(profile, [DIRECT], env), async (client) => (await client.callTool({ name: 'seen' })).structuredContent.env.PATH);
    assert.match(await pathWith({}), /manager\/bin/);
    assert.doesNotMatch(await pathWith({ TERM: 'xterm' }), /manager\/bin/);
  });

  test('is asked by a window that a desktop starts', async () => {
    const profile = desktop({ '.bashrc': EXPORTS, 'serve': '#!/bin/sh\necho "$PATH" > "$HOME/path"\nexec runner\n' });
    const window = profile.start('mcpdesk', [`stdio:${profile.file('serve')}`], { QT_QPA_PLATFORM: 'offscreen' });
    const given = () => fs.existsSync(profile.file('path')) && fs.readFileSync(profile.file('path'), 'utf8');
    await until('the start of the server', given);
    window.kill();
    assert.match(given(), /manager\/bin/);
  });

  test('is named, with the PATH, where the program is not found', async () => {
    await desktop({ '.bashrc': EXPORTS }).expect(['tools', 'stdio:absent'], 5, /PATH that was searched is \S*manager\/bin:\S*\/usr\/bin/);
    await desktop({ '.profile': 'sleep 600' }).expect(['tools', 'stdio:runner'], 5, /searched is \/usr\/bin:\/bin\. Your shell, \/bin\/bash, did not/);
    await desktop().expect(['tools', 'stdio:runner'], 5, /Your shell, \/no\/shell, ended/, { SHELL: '/no/shell' });
    await desktop().expect(['tools', 'stdio:sh -c runner'], 5, /status 127.*PATH that was searched/s);
  });
});

test('a server gets the harmless variables, and all with --inherit-env, with secrets masked in the history', async () => {
  const [key, password] = [randomBytes(8).toString('hex'), randomBytes(8).toString('hex')];
  const harmless = {
    https_proxy: `http://ada:${password}@127.0.0.1:9`, NO_PROXY: 'a', NODE_EXTRA_CA_CERTS: '/dev/null', DISPLAY: ':77', XDG_CONFIG_HOME: '/c',
    SSH_AUTH_SOCK: '/s', DOCKER_HOST: 'unix:///d', LC_TIME: 'C',
  };
  const others = { CLOUD_API_KEY: key, NODE_OPTIONS: '--no-warnings', XDG_ACTIVATION_TOKEN: 'once' };
  const profile = desktop();
  for (const [words, expected] of [[[], harmless], [['--inherit-env'], { ...harmless, ...others }]]) {
    const variables = await variablesOf(profile, DIRECT, words, { ...harmless, ...others });
    assert.deepEqual(Object.fromEntries(Object.entries(variables).filter(([name]) => name in harmless || name in others)), expected);
  }
  const stored = JSON.stringify([await profile.cli(['history', 'show', '1']), await profile.cli(['history', 'show', '2'])]);
  assert.match(stored, /CLOUD_API_KEY/);
  assert.doesNotMatch(stored, new RegExp(`${key}|${password}`));
});

test('a server has time to save once its input closes, and one that stays is ended', async () => {
  const profile = desktop({ 'serve': '#!/bin/sh\n"$HOME/manager/bin/runtime"\nsleep 0.8\necho $$ > "$HOME/saved"\ntrap "" TERM\nexec sleep 600\n' });
  await variablesOf(profile, `stdio:${profile.file('serve')}`);
  assert.throws(() => process.kill(Number(fs.readFileSync(profile.file('saved'), 'utf8')), 0), /ESRCH/);
});

test('a server that asks something after its input has closed is not waited for, and still has time to save', async () => {
  const lines = ['#!/bin/sh', '"$HOME/manager/bin/runtime"', `echo '{"jsonrpc":"2.0","id":0,"method":"roots/list"}'`,
    'trap \'touch "$HOME/ended"; exit\' TERM', 'exec 2> /dev/null', 'until [ -e "$HOME/returned" ]; do sleep 0.05; done', 'touch "$HOME/saved"', 'sleep 600'];
  const profile = desktop({ 'serve': `${lines.join('\n')}\n` });
  await variablesOf(profile, `stdio:${profile.file('serve')}`);
  profile.write('returned', '');
  await until('the end of the server', () => fs.existsSync(profile.file('ended')));
  assert.ok(fs.existsSync(profile.file('saved')));
});
