// No test may reach what belongs to whoever runs it. Here that is a make-believe desktop, which notes every visit.
// Usage: IsolationTest.mjs CTEST BUILD_FOLDER
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const run = promisify(execFile);
const local = (name) => fileURLToPath(new URL(name, import.meta.url));
const scratchFolder = () => fs.mkdtempSync(path.join(os.tmpdir(), 'isolation-'));
const [ctest, buildFolder] = process.argv.slice(2);
const ISOLATED = local('isolated');

// Its `visited` gathers the names of the parts that something connected to.
async function openDesktop() {
  const visited = new Set();
  const portOf = async (part) => {
    const server = createServer((socket) => {
      visited.add(part);
      socket.destroy();
    });
    await once(server.listen(0, '127.0.0.1').unref(), 'listening');
    return server.address().port;
  };
  const home = scratchFolder();
  fs.writeFileSync(path.join(home, '.claude.json'), JSON.stringify({ mcpServers: { personal: { command: 'true' } } }));
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    DISPLAY: `127.0.0.1:${await portOf('display') - 6000}`, // Display N listens on port 6000 + N.
    DBUS_SESSION_BUS_ADDRESS: `tcp:host=127.0.0.1,port=${await portOf('bus')}`,
    http_proxy: `http://127.0.0.1:${await portOf('proxy')}`,
  };
  return { env, visited, files: () => fs.readdirSync(home) };
}

// Each of these does what some test does, and would reach a part of the desktop. The last makes a locked keyring ask
// for its password. The arguments are the programs' folder, a URL and with-keyring.
const ERRANDS = `
  "$0/mcpdesk-cli" servers import --json
  "$0/mcpdesk-cli" servers add keyed "$1" --header 'X-Api-Key: a-practice-key'
  "$0/mcpdesk-cli" servers add plain "$1"
  curl -s "$1"
  "$2" sh -c 'gdbus call --session -d org.freedesktop.secrets -o /org/freedesktop/secrets \
      -m org.freedesktop.Secret.Service.Lock "[\\"/org/freedesktop/secrets/collection/login\\"]"
    "$0/mcpdesk-cli" servers add locked "$1" --header "X-Api-Key: a-practice-key" 2>&1' "$0" "$1"
  true`;

async function runErrands(wrappers) {
  const desktop = await openDesktop();
  const page = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1').unref();
  await once(page, 'listening');
  const url = `http://127.0.0.1:${page.address().port}`;
  const [program, ...words] = [...wrappers, 'sh', '-c', ERRANDS, process.env.MCPDESK_PROGRAMS, url, local('with-keyring')];
  const { stdout } = await run(program, words, { env: desktop.env, cwd: scratchFolder() });
  assert.match(stdout, /Unlock the keychain/);
  return { visited: [...desktop.visited].sort(), sawAssistant: stdout.includes('personal'), wroteAtHome: desktop.files().length > 1 };
}

test('left to themselves, the errands reach every part of the desktop', async () => {
  assert.deepEqual(await runErrands([]), { visited: ['bus', 'display', 'proxy'], sawAssistant: true, wroteAtHome: true });
});

test('isolated, they reach none', async () => {
  assert.deepEqual(await runErrands([ISOLATED]), { visited: [], sawAssistant: false, wroteAtHome: false });
});

test('only the listed variables pass, and the scratch home is removed', async () => {
  const passed = ['ASAN_OPTIONS', 'JSON_SCHEMA_TEST_SUITE', 'MCPDESK_SHOTS', 'QT_SCALE_FACTOR'];
  const withheld = ['HOME', 'SHELL', 'DISPLAY', 'WAYLAND_DISPLAY', 'XDG_CONFIG_HOME', 'XDG_RUNTIME_DIR', 'DBUS_SESSION_BUS_ADDRESS',
    'GNOME_KEYRING_CONTROL', 'SSH_AUTH_SOCK', 'BROWSER', 'HTTPS_PROXY', 'MCPDESK_HOME', 'MCPDESK_TOKEN_FILE', 'CODEX_HOME', 'NODE_OPTIONS', 'TZ'];
  const env = { PATH: process.env.PATH, ...Object.fromEntries([...passed, ...withheld].map((name) => [name, 'from the caller'])) };
  const { stdout } = await run(ISOLATED, ['env'], { env });
  const seen = new Map(stdout.trim().split('\n').map((line) => line.split('=')));
  assert.deepEqual([...seen.keys()].filter((name) => seen.get(name) === 'from the caller').sort(), passed);
  assert.ok(!fs.existsSync(seen.get('HOME')));
});

test('the exit status is that of the command', async () => {
  await assert.rejects(run(ISOLATED, ['sh', '-c', 'exit 77']), { code: 77 });
});

test('every test of the build runs isolated', async () => {
  // Asked from another folder, ctest leaves the logs of the run under way alone.
  const folder = scratchFolder();
  fs.writeFileSync(path.join(folder, 'CTestTestfile.cmake'), `subdirs([[${buildFolder}]])`);
  const { stdout } = await run(ctest, ['--show-only=json-v1'], { cwd: folder, maxBuffer: Infinity });
  const { tests } = JSON.parse(stdout);
  assert.ok(tests.some(({ name }) => name === 'harness/IsolationTest'));
  assert.deepEqual(tests.filter(({ command }) => fs.realpathSync(command[0]) !== ISOLATED).map(({ name }) => name), []);
});
