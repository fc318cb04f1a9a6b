// Times the real mcpdesk from outside, by the keyboard alone. Each run is a new process.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SETTLE_MS, activity, freshEnvironment, launch, limited, memory, stop } from './processes.mjs';
import { openScreen } from './screen.mjs';

// Where the window, at its first size, shows the first tools and the first rows of a result.
const TOOLS_PATCH = { x: 250, y: 160, w: 180, h: 70 };
const RESULT_PATCH = { x: 1000, y: 240, w: 180, h: 70 };
const KEY_STILL_MS = 200;
// The text cursor blinks for ten seconds after a key.
const IDLE_AFTER_MS = 11_000;
const IDLE_SECONDS = 5;

// One profile serves all runs, as it does for a user.
export function openDesk(bench, display) {
  const fresh = freshEnvironment();
  const env = { ...fresh, DISPLAY: display, MCPDESK_HOME: path.join(fresh.HOME, 'profile') };
  const cli = (...args) => execFileSync(bench.program('mcpdesk-cli'), args, { env, stdio: 'pipe' });
  const titleWith = (tools) => `(${tools} tools) - MCP Desk`;
  const saved = new Map();

  async function withWindow(args, title, use) {
    // Or the window would connect to the last run's server by itself.
    fs.rmSync(path.join(env.MCPDESK_HOME, 'window.json'), { force: true });
    const screen = await openScreen(display);
    const shown = screen.titled(title);
    const begin = performance.now();
    const desk = launch(bench.program('mcpdesk'), args, { env });
    const work = shown.then(() => use({ screen, ms: performance.now() - begin, mib: () => memory(desk, env.HOME), desk }));
    const figures = await limited('The window', Promise.race([work, desk.failed]));
    await stop(desk);
    screen.close();
    return figures;
  }

  function savedName(url) {
    if (!saved.has(url)) cli('servers', 'add', saved.set(url, `load${saved.size}`).get(url), url);
    return saved.get(url);
  }

  const timeLaunch = (url, tools) =>
    withWindow([url], titleWith(tools), async ({ ms, mib }) => {
      await sleep(SETTLE_MS);
      return { ms, mib: mib() };
    });

  // From the welcome page, where Enter picks the saved server in the command palette.
  function timeCatalog(url, tools, typed) {
    const name = savedName(url);
    return withWindow([], 'MCP Desk', async ({ screen }) => {
      screen.attend();
      await screen.type('Ctrl+k', ...name);
      await sleep(SETTLE_MS / 2);
      if (await screen.isTitled(titleWith(tools))) throw new Error('The window connected before it was asked to');
      const [connect] = await Promise.all([screen.timePress('Enter', TOOLS_PATCH), screen.titled(titleWith(tools))]);
      await screen.type('Ctrl+f');
      await sleep(KEY_STILL_MS);
      const keys = [];
      for (const key of typed) keys.push(await screen.timePress(key, TOOLS_PATCH, KEY_STILL_MS));
      return { connect, keys, clear: await screen.timePress('Escape', TOOLS_PATCH, KEY_STILL_MS) };
    });
  }

  const newestCall = () => JSON.parse(cli('history', 'list', '-n', '1', '--json'))[0];

  const timeResult = (url, tools, bytes) =>
    withWindow([url], titleWith(tools), async ({ screen }) => {
      const earlier = newestCall();
      screen.attend();
      await screen.type('Ctrl+k', ...'big', 'Enter', 'Ctrl+a', ...String(bytes));
      await sleep(SETTLE_MS / 2);
      const figures = await screen.timePress('Ctrl+Enter', RESULT_PATCH);
      const call = newestCall();
      if (call?.id === earlier?.id || call.outcome !== 'ok' || call.resultBytes < bytes) throw new Error('The window ran another call');
      return figures;
    });

  const timeIdling = (url, tools) =>
    withWindow([url], titleWith(tools), async ({ screen, desk }) => {
      screen.attend();
      await screen.type('Ctrl+f');
      await sleep(IDLE_AFTER_MS);
      const before = activity(desk);
      await sleep(IDLE_SECONDS * 1000);
      const after = activity(desk);
      return { seconds: IDLE_SECONDS, cpuMs: after.cpuMs - before.cpuMs, wakings: after.wakings - before.wakings };
    });

  return { timeLaunch, timeCatalog, timeResult, timeIdling };
}
