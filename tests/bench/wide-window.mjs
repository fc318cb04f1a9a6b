// Other work in the window, each at two sizes ten times apart. bench-window (see wide-window/) is the product's own
// window with a stopwatch beside it; only the idle row needs the real program.
import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import { openDesk } from './desk.mjs';
import { announcement, freshEnvironment, launch, local, stop } from './processes.mjs';
import { printCells, printHead, shown } from './report.mjs';
import { startXvfb } from './screen.mjs';
import { seedHistory } from './wide-inputs.mjs';

// A bundle holds this many calls, and a record takes about this much of its file.
const BUNDLE_CALLS = 200;
const BYTES_PER_RECORD = 340;

// Each row gives its larger size, and the servers for a size. It may first fill the profile.
function rows(bench, base, sandbox) {
  const at = (kind, size) => `${base}/${kind}/${size}/mcp`;
  const overStdio = (kind, size) => `stdio:"${process.execPath}" "${local('wide-server.mjs')}" --stdio /${kind}/${size}/mcp`;
  const withHistory = (env, calls, records) => {
    seedHistory(bench.program('mcpdesk-cli'), env, { server: at('table', 1), tool: 'list', calls, records });
    return [at('table', 1)];
  };
  return [
    { work: 'form: # fields', scenario: 'form', size: 500, servers: (size) => [at('form', size)] },
    { work: 'enum: # members', scenario: 'enum', size: 10_000, servers: (size) => [at('enum', size)] },
    { work: 'table: # rows', scenario: 'table', size: 100_000, servers: (size) => [at('table', size)], warm: true },
    { work: 'history: # calls', scenario: 'history', size: 100_000, servers: (size, env) => withHistory(env, size, 3) },
    { work: 'notifications: # a second', scenario: 'storm', size: 1000, servers: (size) => [at('storm', size)] },
    { work: 'stdio: # notifications a second', scenario: 'storm', size: 1000, servers: (size) => [overStdio('storm', size)] },
    { work: 'stdio: # rows', scenario: 'call', size: 100_000, servers: (size) => [overStdio('table', size)] },
    {
      work: 'servers: # of about 200 tools',
      scenario: 'servers',
      size: 30,
      servers: (size) => Array.from({ length: size }, (_, index) => at('catalog', 200 + index)),
    },
    { work: 'keychain: # signed-in calls', scenario: 'signed-in', size: 100, servers: () => [sandbox], keyring: true },
    { work: 'catalog: # tools', scenario: 'catalog', size: 5000, servers: (size) => [at('catalog', size), at('revised', size)], warm: true },
    {
      work: 'bundle: # MB',
      scenario: 'bundle',
      size: 100,
      servers: (size, env) => withHistory(env, BUNDLE_CALLS, Math.round((size * 1e6) / BUNDLE_CALLS / BYTES_PER_RECORD)),
    },
  ];
}

// So that the window does not wait for the server to build an answer.
async function warmUp(url) {
  for (const method of ['tools/list', 'tools/call']) {
    await (await fetch(url, { method: 'POST', body: JSON.stringify({ id: 1, method, params: {} }) })).arrayBuffer();
  }
}

async function runScenario(bench, display, row, size) {
  const fresh = freshEnvironment();
  const jar = path.join(fresh.HOME, 'cookies');
  const { MCPDESK_SHOTS } = process.env;
  const env = { ...fresh, DISPLAY: display, MCPDESK_HOME: path.join(fresh.HOME, 'profile'), BROWSER: `curl -sL -b ${jar} -c ${jar}`, MCPDESK_SHOTS };
  const servers = row.servers(size, env);
  if (row.warm) await Promise.all(servers.map(warmUp));
  const [command, ...args] = [...(row.keyring ? [local('../harness/with-keyring')] : []), bench.program('bench-window'), row.scenario, size, ...servers];
  const { stdout } = await promisify(execFile)(command, args, { env });
  return stdout.trim().split('\n').map((line) => JSON.parse(line));
}

async function measureRow(bench, display, row) {
  const sizes = [row.size / 10, row.size];
  const runs = [];
  for (const size of sizes) runs.push(await runScenario(bench, display, row, size));
  const work = row.work.replace('#', sizes.map((size) => size.toLocaleString('en')).join(' and '));
  for (const [index, { step }] of runs[0].entries()) {
    const [ms, stall, mib] = ['ms', 'stall', 'mib'].map((key) => runs.map((steps) => steps[index][key]));
    const both = (figures, unit) => figures.map((figure) => shown(figure, unit));
    printCells(index === 0 ? work : '', step, ...both(ms, 'ms'), `${(ms[1] / ms[0]).toFixed(1)}x`, ...both(stall, 'ms'), ...both(mib, 'MiB'));
  }
}

export async function measureWideWindow(bench) {
  const xvfb = await startXvfb();
  const server = launch(process.execPath, [local('wide-server.mjs')]);
  const sandbox = launch(bench.program('mcpdesk-sandbox'), ['paperclip', '--auto-approve']);
  const addresses = await Promise.all([server, sandbox].map((child) => announcement(child, /http:\S+/)));
  const columns = ['time, small', 'large', 'growth', 'longest stall, small', 'large', 'peak memory so far, small', 'large'];
  printHead('The window at two sizes: one run of each, on a new profile', 'work', 'step', ...columns);
  for (const row of rows(bench, ...addresses)) {
    if (bench.wants(row.work)) await measureRow(bench, xvfb.display, row);
  }
  if (bench.wants('idle')) {
    const { seconds, cpuMs, wakings } = await openDesk(bench, xvfb.display).timeIdling(bench.endpoint(5000), 5000);
    console.log(`\nIdle for ${seconds} s with the cursor in the filter of 5,000 tools: ${shown(cpuMs, 'ms')} of CPU, ${wakings} wakings`);
  }
  await Promise.all([stop(server), stop(sandbox), xvfb.close()]);
}
