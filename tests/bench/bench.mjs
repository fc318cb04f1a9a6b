// Times MCP Desk, beside its peers where they do the same work, and prints a table for each suite. Linux only.
// Usage: node bench.mjs [--programs FOLDER] [--runs N] [--only SUITE] [--rows PATTERN] [--no-peers]
//
// History and the journal stay on.
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { measureCommands } from './cli.mjs';
import { announcement, launch, local, stop } from './processes.mjs';
import { measureWideCommands } from './wide-cli.mjs';
import { measureWideWindow } from './wide-window.mjs';
import { measureWindow } from './window.mjs';

const SUITES = {
  window: measureWindow,
  cli: measureCommands,
  'wide-window': measureWideWindow,
  'wide-cli': measureWideCommands,
};

const { values: options } = parseArgs({
  options: {
    programs: { type: 'string', default: local('../../build/release/bin') },
    runs: { type: 'string', default: '7' },
    only: { type: 'string' },
    rows: { type: 'string', default: '' },
    'no-peers': { type: 'boolean' },
  },
});
const runs = Number(options.runs);
const chosen = Object.keys(SUITES).filter((name) => name === (options.only ?? name));
if (!(Number.isInteger(runs) && runs > 0) || chosen.length === 0) {
  throw new Error(`--runs takes a count, and --only takes one of ${Object.keys(SUITES).join(', ')}`);
}

const server = launch(process.execPath, [local('load-server.mjs')]);
const base = await announcement(server, /http:\S+/);

// What each suite is given.
const bench = {
  runs,
  withPeers: !options['no-peers'],
  wants: (work) => new RegExp(options.rows, 'i').test(work),
  program: (name) => path.resolve(options.programs, name),
  endpoint: (tools) => `${base}/${tools}/mcp`,
};

console.log(`${os.cpus().length} x ${os.cpus()[0].model}, load ${os.loadavg()[0].toFixed(1)}`);
for (const name of chosen) await SUITES[name](bench);
await stop(server);
