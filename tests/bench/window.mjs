// The window beside the MCP Inspector's web UI.
import { openDesk } from './desk.mjs';
import { inspector } from './inspector.mjs';
import { US, printCells, printComparison, printHead, sample, shown } from './report.mjs';
import { startXvfb } from './screen.mjs';

const FEW_TOOLS = 50;
const MANY_TOOLS = 5000;
// Each of its keys narrows the list.
const TYPED = '4999';
// The Inspector takes seconds for these, so it runs less often, and is given up on after a while.
const PEER_RUNS = { catalog: 3, result: 1 };
const PEER_CAP_MS = 40_000;

const longest = (numbers) => Math.max(...numbers);
const compare = (work, figures, goal, unit = 'ms') => printComparison(work, figures, ['Inspector'], unit, goal);

// So that neither side waits for the server to build an answer.
async function warmUp(url, method, params) {
  await (await fetch(url, { method: 'POST', body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }) })).arrayBuffer();
}

async function measureLaunch(bench, both) {
  const figures = await both((side) => side.timeLaunch(bench.endpoint(FEW_TOOLS), FEW_TOOLS));
  compare('launch to 50 tools on screen', figures('ms'), '15x');
  compare('memory then (PSS, all processes)', figures('mib'), '10x', 'MiB');
}

async function measureCatalog(bench, both) {
  const url = bench.endpoint(MANY_TOOLS);
  await warmUp(url, 'tools/list');
  const figures = await both(async (side) => {
    const { connect, keys, clear } = await side.timeCatalog(url, MANY_TOOLS, TYPED);
    return { ...connect, key: longest(keys.map(({ ms }) => ms)), clear: clear.ms };
  }, PEER_RUNS.catalog);
  compare('connect to 5,000 tools on screen', figures('ms'), '15x');
  compare('its longest stall in any run', figures('stall', longest), 'under 50 ms');
  compare('the slowest of four keystrokes in the filter', figures('key'), '16 ms');
  compare('clearing the filter', figures('clear'), '16 ms');
}

async function measureResults(bench, both) {
  const url = bench.endpoint(FEW_TOOLS);
  const measure = async (bytes) => {
    await warmUp(url, 'tools/call', { name: 'big', arguments: { bytes } });
    return both((side) => side.timeResult(url, FEW_TOOLS, bytes, PEER_CAP_MS), PEER_RUNS.result);
  };
  const print = (work, figures, goal) => {
    const { [US]: ms, Inspector } = figures('ms');
    const stalls = figures('stall', longest);
    if (Inspector === Infinity) {
      printCells(work, shown(ms, 'ms'), `not shown in ${PEER_CAP_MS / 1000} s`, '', goal);
      delete stalls.Inspector;
    } else {
      compare(work, figures('ms'), goal);
    }
    compare('its longest stall in any run', stalls, 'under 50 ms');
  };
  const small = await measure(1_000_000);
  print('a 1 MB result of JSON rows on screen', small, '200x');
  print('the same at 10 MB', await measure(10_000_000), `${shown(10 * small('ms')[US], 'ms')}, ten times our 1 MB`);
}

export async function measureWindow(bench) {
  const title = `The window: medians of ${bench.runs} runs; the Inspector runs its catalog ${PEER_RUNS.catalog} times at most, and each result once`;
  printHead(title, 'work', US, 'Inspector', 'ratio', 'goal');
  const xvfb = await startXvfb();
  const desk = openDesk(bench, xvfb.display);
  const both = (time, peerRuns) => sample(bench, { [US]: () => time(desk), Inspector: () => time(inspector) }, peerRuns);
  for (const [rows, measure] of [['launch', measureLaunch], ['connect and filter', measureCatalog], ['results', measureResults]]) {
    if (bench.wants(rows)) await measure(bench, both);
  }
  await xvfb.close();
}
