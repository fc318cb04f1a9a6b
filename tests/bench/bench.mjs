// Runs MCP Desk and its peers by turns against one loopback server, and prints medians and ratios. Linux only.
// Usage: node bench.mjs [--programs FOLDER] [--runs N] [--only window|cli] [--no-peers]
//
// Each figure is the median of N runs after one that is not counted. History and the journal stay on.
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { calling, listing, timer } from './commands.mjs';
import { timeInspectorLaunch } from './inspector.mjs';
import { announcement, launch, local, stop } from './processes.mjs';
import { openDesktop } from './window.mjs';

const US = 'MCP Desk';
const FEW_TOOLS = 50;
const MANY_TOOLS = 5000;
const BIG_BYTES = 10_000_000;

const { values: options } = parseArgs({
  options: {
    programs: { type: 'string', default: local('../../build/release/bin') },
    runs: { type: 'string', default: '7' },
    only: { type: 'string' },
    'no-peers': { type: 'boolean' },
  },
});
const runs = Number(options.runs);
if (!(Number.isInteger(runs) && runs > 0) || ![undefined, 'window', 'cli'].includes(options.only)) {
  throw new Error('--runs takes a count, and --only takes window or cli');
}

function median(numbers) {
  const sorted = [...numbers].sort((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}

// By turns, so that a change in the machine's load falls on all alike.
async function sample(contenders) {
  const samples = Object.entries(contenders)
    .filter(([name]) => name === US || !options['no-peers'])
    .map(([name, run]) => ({ name, run, figures: [] }));
  for (let round = 0; round <= runs; round++) {
    for (const { run, figures } of samples) figures.push(await run());
  }
  return (key) => Object.fromEntries(samples.map(({ name, figures }) => [name, median(figures.slice(1).map((f) => f[key]))]));
}

function printRow(work, medians, unit, goal) {
  const { [US]: ours, ...peers } = medians;
  const shown = (figure) => (figure === undefined ? '' : `${figure.toFixed(figure < 100 ? 1 : 0)} ${unit}`);
  const ratio = options['no-peers'] ? '' : `${(Math.min(...Object.values(peers)) / ours).toFixed(1)}x`;
  console.log(`| ${[work, shown(ours), shown(peers.Inspector), shown(peers.mcporter), ratio, `${goal}x`].join(' | ')} |`);
}

async function measureWindow(endpoint) {
  const desktop = await openDesktop(path.resolve(options.programs, 'mcpdesk'));
  const medians = await sample({
    [US]: () => desktop.timeLaunch(endpoint(FEW_TOOLS), FEW_TOOLS),
    Inspector: () => timeInspectorLaunch(endpoint(FEW_TOOLS), FEW_TOOLS),
  });
  await desktop.close();
  printRow('launch to 50 tools on screen', medians('ms'), 'ms', 15);
  printRow('memory then (PSS, all processes)', medians('mib'), 'MiB', 10);
}

async function measureCommands(endpoint) {
  const program = path.resolve(options.programs, 'mcpdesk-cli');
  const few = endpoint(FEW_TOOLS);
  for (const [work, goal, commands, isRight] of [
    ['CLI: one call, whole process', 20, calling(program, few, 'echo', { message: 'echoed' }), (out) => out.includes('echoed')],
    ['CLI: list 5,000 tools as JSON', 10, listing(program, endpoint(MANY_TOOLS)), (out) => out.includes(`_${MANY_TOOLS - 1}"`)],
    // A peer may print only one of the result's two copies of the rows.
    ['CLI: a 10 MB result as JSON', 4, calling(program, few, 'big', { bytes: BIG_BYTES }), (out) => out.length > BIG_BYTES / 3],
  ]) {
    const timers = Object.entries(commands).map(([name, command]) => [name, timer(command, isRight)]);
    printRow(work, (await sample(Object.fromEntries(timers)))('ms'), 'ms', goal);
  }
}

const server = launch(process.execPath, [local('load-server.mjs')]);
const base = await announcement(server, /http:\S+/);
const endpoint = (tools) => `${base}/${tools}/mcp`;

console.log(`Medians of ${runs} runs on ${os.cpus().length} x ${os.cpus()[0].model}, load ${os.loadavg()[0].toFixed(1)}\n`);
console.log(`| work | ${US} | Inspector | mcporter | ratio to the better peer | goal |\n|---|---|---|---|---|---|`);
if (options.only !== 'cli') await measureWindow(endpoint);
if (options.only !== 'window') await measureCommands(endpoint);
await stop(server);
