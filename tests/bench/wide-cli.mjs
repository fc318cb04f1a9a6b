// The rest of the command line, each at two sizes ten times apart.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { announcement, freshEnvironment, launch, local, stop } from './processes.mjs';
import { measureRelays } from './relays.mjs';
import { median, printCells, printHead, shown } from './report.mjs';
import { RARE_TEXT, seedHistory } from './wide-inputs.mjs';

const MAX_RUNS = 3;
const BUNDLED_CALLS = 200;
const BYTES_PER_RECORD = 340;

// A profile of its own, in which `run` gives a command's time and peak memory.
function openProfile(program, variables) {
  const fresh = freshEnvironment();
  const jar = path.join(fresh.HOME, 'cookies');
  const env = { ...fresh, MCPDESK_HOME: path.join(fresh.HOME, 'profile'), BROWSER: `curl -sL -b ${jar} -c ${jar}`, ...variables };
  const file = (name) => path.join(fresh.HOME, name);
  function run(args, exit = 0) {
    const [output, messages] = ['output', 'messages'].map((name) => fs.openSync(file(name), 'w'));
    const begin = performance.now();
    const { status } = spawnSync('time', ['-qf', '%M', '-o', file('peak'), program, ...args], { env, stdio: ['ignore', output, messages] });
    const ms = performance.now() - begin;
    [output, messages].forEach((descriptor) => fs.closeSync(descriptor));
    if (status !== exit) throw new Error(`${args.slice(0, 3).join(' ')} gave exit ${status}\n${fs.readFileSync(file('messages'), 'utf8').slice(-2000)}`);
    return { ms, mib: Number(fs.readFileSync(file('peak'), 'utf8')) / 1024 };
  }
  return { run, file, seed: (history) => seedHistory(program, env, history) };
}

// `command` prepares a profile and gives the arguments to time. `#` stands for the size.
function rows(base) {
  const at = (kind, size) => `${base}/${kind}/${size}/mcp`;
  const overStdio = (kind, size) => `stdio:"${process.execPath}" "${local('wide-server.mjs')}" --stdio /${kind}/${size}/mcp`;
  const saved = ({ run, file }, kind, size) => {
    run(['catalog', at(kind, size), '-o', file(`${kind}.json`)]);
    return file(`${kind}.json`);
  };
  const seed = (profile, calls, records) => profile.seed({ server: at('form', 1), tool: 'rest', calls, records });
  const bundling = (profile, megabytes) => {
    seed(profile, BUNDLED_CALLS, Math.round((megabytes * 1e6) / BUNDLED_CALLS / BYTES_PER_RECORD));
    return ['bundle', '--with-results', '-o', profile.file('bundle.json')];
  };
  const textFields = (size) => Array.from({ length: size / 10 }, (_, index) => `field${index * 9}=text`);
  return [
    { work: 'call over stdio, for # rows', size: 1000, command: (size) => ['call', overStdio('table', size), 'list', '--json'] },
    { work: 'call with a form of # fields', size: 5000, command: (size) => ['call', at('form', size), 'fill', ...textFields(size), '--json'] },
    { work: 'show a tool of # fields', size: 5000, command: (size) => ['tools', at('form', size), 'fill'] },
    { work: 'refuse a value outside an enum of # members', size: 100_000, exit: 3, command: (size) => ['call', at('enum', size), 'choose', 'place=nowhere at all'] },
    { work: 'print # rows', size: 100_000, command: (size) => ['call', at('table', size), 'list'] },
    { work: 'two seconds of # notifications a second', size: 1000, command: (size) => ['call', at('storm', size), 'chatter', '--verbose'] },
    { work: 'list # tools as a table', size: 5000, command: (size) => ['tools', at('catalog', size)] },
    { work: 'lint # tools', size: 5000, exit: 1, command: (size) => ['lint', at('catalog', size), '--strict'] },
    { work: 'diff # tools', size: 5000, exit: 1, command: (size, profile) => ['diff', saved(profile, 'catalog', size), saved(profile, 'revised', size)] },
    { work: 'write the reference of # tools', size: 5000, command: (size) => ['catalog', at('catalog', size)] },
    {
      work: 'search # history entries',
      size: 100_000,
      command: (size, profile) => {
        seed(profile, size, 2);
        return ['history', 'search', RARE_TEXT];
      },
    },
    {
      work: 'list # saved servers',
      size: 30,
      command: (size, { run }) => {
        for (let index = 0; index < size; index++) run(['servers', 'add', `server${index}`, at('catalog', index)]);
        return ['servers', 'list'];
      },
    },
    { work: 'write a bundle of # MB', size: 100, command: (size, profile) => bundling(profile, size) },
    {
      work: 'read a bundle of # MB',
      size: 100,
      command: (size, profile) => {
        profile.run(bundling(profile, size));
        return ['bundle', 'show', profile.file('bundle.json')];
      },
    },
  ];
}

function timeCommand({ runs }, profile, args, exit) {
  const [, ...counted] = Array.from({ length: 1 + runs }, () => profile.run(args, exit));
  return { ms: median(counted.map(({ ms }) => ms)), mib: median(counted.map(({ mib }) => mib)) };
}

function measureRow(bench, { work, size, command, exit }) {
  const sizes = [size / 10, size];
  const [small, large] = sizes.map((each) => {
    const profile = openProfile(bench.program('mcpdesk-cli'));
    return timeCommand({ runs: Math.min(bench.runs, MAX_RUNS) }, profile, command(each, profile), exit);
  });
  const named = work.replace('#', sizes.map((each) => each.toLocaleString('en')).join(' and '));
  printCells(named, shown(small.ms, 'ms'), shown(large.ms, 'ms'), `${(large.ms / small.ms).toFixed(1)}x`, shown(small.mib, 'MiB'), shown(large.mib, 'MiB'));
}

async function measureSignedIn(bench, work) {
  // The keyring lasts until its input closes.
  const keyring = spawn(local('../harness/with-keyring'), ['sh', '-c', 'echo "$DBUS_SESSION_BUS_ADDRESS"; cat'], { stdio: ['pipe', 'pipe', 'ignore'] });
  const sandbox = launch(bench.program('mcpdesk-sandbox'), ['paperclip', '--auto-approve']);
  const [bus, url] = await Promise.all([once(keyring.stdout, 'data').then((line) => String(line).trim()), announcement(sandbox, /http:\S+/)]);
  const profile = openProfile(bench.program('mcpdesk-cli'), { DBUS_SESSION_BUS_ADDRESS: bus });
  profile.run(['login', url]);
  const { ms, mib } = timeCommand(bench, profile, ['call', url, 'paperclip_connection', '--json']);
  printCells(work, shown(ms, 'ms'), '', '', shown(mib, 'MiB'), '');
  keyring.stdin.end();
  await stop(sandbox);
}

export async function measureWideCommands(bench) {
  const server = launch(process.execPath, [local('wide-server.mjs')]);
  const base = await announcement(server, /http:\S+/);
  printHead('The command line, wide', 'work', 'time, small', 'large', 'growth', 'peak memory, small', 'large');
  const signedIn = 'a signed-in call through the keychain';
  if (bench.wants(signedIn)) await measureSignedIn(bench, signedIn);
  for (const row of rows(base).filter(({ work }) => bench.wants(work))) measureRow(bench, row);
  await stop(server);
  await measureRelays(bench);
}
