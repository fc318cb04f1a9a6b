// Works the real CLI and the real window on a profile of their own. Linux only; run it beside a private keyring.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { announcement, freshEnvironment, launch, limited } from '../bench/processes.mjs';

const run = promisify(execFile);

const local = (name) => fileURLToPath(new URL(name, import.meta.url));

export const programsOption = { type: 'string', default: process.env.MCPDESK_PROGRAMS ?? local('../../build/release/bin') };

// The address of a stdio server that is a pipe to this socket.
export const bridgeTo = (socket) => `stdio:${[process.execPath, local('bridge.mjs'), socket].map((word) => JSON.stringify(word)).join(' ')}`;

// Waits until `condition` holds.
export async function until(what, condition) {
  for (const end = Date.now() + 120_000; !(await condition()); await sleep(20)) assert.ok(Date.now() < end, `Waited in vain for ${what}.`);
}

// A display for windows, which ends with this process.
export async function openDisplay() {
  const server = launch('Xvfb', ['-displayfd', '1', '-screen', '0', '1280x800x24', '-nolisten', 'tcp', '-noreset']);
  return `:${await announcement(server, /^\d+$/)}`;
}

export class Profile {
  // Commands of the CLI run behind these words, such as prlimit and its options.
  prefix = [];

  constructor({ programs = programsOption.default, display, tokenFile = false } = {}) {
    const env = freshEnvironment();
    this.programs = path.resolve(programs);
    this.scratch = env.HOME;
    this.home = path.join(env.HOME, 'profile');
    this.tokenFile = tokenFile ? path.join(env.HOME, 'tokens.json') : '';
    const inherited = Object.entries(process.env).filter(([name]) => /^DBUS_SESSION_BUS_ADDRESS$|SAN_OPTIONS$/.test(name));
    this.env = { ...env, ...Object.fromEntries(inherited), DISPLAY: display, MCPDESK_HOME: this.home, MCPDESK_TOKEN_FILE: this.tokenFile };
  }

  // The child's `printed` gathers its stdout and stderr.
  start(program, args, env) {
    const child = launch(path.join(this.programs, program), args, { env: { ...this.env, ...env } });
    child.printed = '';
    for (const output of [child.stdout, child.stderr]) output.on('data', (chunk) => (child.printed += chunk));
    return child;
  }

  // Yields { code, stdout, stderr }, however it ends.
  attempt(args, env) {
    const [program, ...words] = [...this.prefix, path.join(this.programs, 'mcpdesk-cli'), ...args];
    const ended = run(program, words, { env: { ...this.env, ...env }, maxBuffer: Infinity, timeout: 100_000, killSignal: 'SIGKILL' });
    return ended.then((output) => ({ code: 0, ...output }), (failure) => failure);
  }

  // Runs a command that must exit with `code` and say `words` on stderr.
  async expect(args, code, words, env) {
    const ended = await this.attempt(args, env);
    assert.equal(ended.signal ?? ended.code, code, ended.stderr.slice(-2000));
    assert.match(ended.stderr, words);
    return ended;
  }

  // Yields what a command that must succeed prints with --json.
  async cli(args, env) {
    const { code, stdout, stderr } = await this.attempt([...args, '--json'], env);
    assert.equal(code, 0, `mcpdesk-cli ${args.join(' ')}: ${stderr}`);
    return JSON.parse(stdout);
  }

  signIn(server) {
    return this.cli(['login', server], { BROWSER: 'curl -sL' });
  }

  press(keys) {
    return run('xdotool', ['key', '--delay', '0', keys], { env: this.env });
  }

  // Yields the window's process once it shows the catalog of `server` and has the keyboard.
  async openWindow(server) {
    const window = this.start('mcpdesk', [server]);
    await this.awaitCatalog(window, server);
    return window;
  }

  awaitCatalog(window, server) {
    const search = ['search', '--sync', '--all', '--onlyvisible', '--pid', window.pid, '--name', `^${server} \\(1 tool`];
    const focused = run('xdotool', [...search, 'windowfocus', '--sync'], { env: this.env, timeout: 120_000 });
    return Promise.race([focused, window.failed]);
  }

  // Presses `keys` until the ledger reports `step`; a window that is still busy ignores a key.
  async pressUntil(keys, ledger, step) {
    const previous = ledger.onStep;
    const seen = new Promise((resolve) => {
      ledger.onStep = (it) => {
        if (it === step) resolve();
        return previous(it);
      };
    });
    const press = () => this.press(keys);
    const again = setInterval(press, 2000);
    await limited(`Waiting for "${step}"`, Promise.all([press(), seen]));
    clearInterval(again);
    ledger.onStep = previous;
  }
}
