// Times the MCP Inspector's web UI. Each time ends with the first frame that shows the outcome.
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from 'playwright-core';
import { PROBE_MS, SETTLE_MS, announcement, freshEnvironment, launch, limited, local, memory, peerNode, stop } from './processes.mjs';

function findChromium() {
  const found = ['chromium', 'chromium-browser', 'google-chrome']
    .flatMap((name) => process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, name)))
    .find((file) => fs.existsSync(file));
  if (!found) throw new Error('No Chromium on PATH');
  return found;
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

// Runs in the page, which keeps Playwright's own queries out of the times.
function installDriver({ probeMs, settleMs }) {
  const SCREEN = '[data-testid=tools-screen]';
  const TOOL = `${SCREEN} button.list-item`;
  const find = (selector) => document.querySelector(selector);
  const withText = (selector, text) => [...document.querySelectorAll(selector)].find((one) => one.textContent.trim().startsWith(text));
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const toolCount = () => document.querySelectorAll(TOOL).length;

  // Resolves once the first frame in which `test` holds has been drawn.
  async function until(test) {
    let found;
    while (!found) {
      await new Promise(requestAnimationFrame);
      found = test();
    }
    await pause(0);
    return found;
  }

  function enter(input, text) {
    // React ignores a plain assignment.
    Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value').set.call(input, text);
    input.dispatchEvent(new Event('input', { bubbles: true }));
  }

  window.driver = {
    ready: () => until(() => find('input[aria-label^="Connect or disconnect"]')),
    async connect(tools) {
      (await this.ready()).click();
      (await until(() => find('header input[value=Tools]'))).click();
      await until(() => toolCount() === tools);
    },
    async filter(text) {
      const before = toolCount();
      enter(find('input[placeholder^="Search tools"]'), text);
      await until(() => toolCount() !== before);
    },
    async fillBig(bytes) {
      withText(TOOL, 'big').click();
      enter((await until(() => withText(`${SCREEN} label`, 'bytes'))).control, bytes);
    },
    async run() {
      withText(`${SCREEN} button`, 'Execute Tool').click();
      // The result's panel appears before its rows.
      await until(() => withText(`${SCREEN} .ace_line`, '"rows"'));
    },
    async timed(action, argument) {
      const begin = performance.now();
      let last = begin;
      let stall = 0;
      const probe = setInterval(() => {
        stall = Math.max(stall, performance.now() - last);
        last = performance.now();
      }, probeMs);
      await this[action](argument);
      const ms = performance.now() - begin;
      await pause(settleMs);
      clearInterval(probe);
      return { ms, stall };
    },
  };
}

// Starts the Inspector and its browser afresh, with `url` as the only saved server, for the time of `use`.
async function withInspector(url, use) {
  const env = freshEnvironment();
  const catalog = path.join(env.HOME, 'servers.json');
  fs.writeFileSync(catalog, JSON.stringify({ mcpServers: { load: { type: 'http', url } } }));
  const settings = {
    HOST: '127.0.0.1',
    CLIENT_PORT: await freePort(),
    MCP_SANDBOX_PORT: 0,
    MCP_APP_ORIGIN_PORT: 0,
    MCP_AUTO_OPEN_ENABLED: false,
    MCP_INSPECTOR_SECRET_STORE: 'memory',
  };
  const executablePath = findChromium();

  const begin = performance.now();
  const backend = launch(peerNode, [local('node_modules/.bin/mcp-inspector'), '--web', '--catalog', catalog], {
    cwd: env.HOME,
    env: { ...env, ...settings },
  });
  const address = await announcement(backend, /http:\/\/127\.0\.0\.1:\S+/);
  const browser = await chromium.launchPersistentContext(path.join(env.HOME, 'profile'), {
    executablePath,
    env,
    viewport: { width: 1440, height: 900 },
    args: [
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  });
  try {
    const [page] = browser.pages();
    await page.addInitScript(installDriver, { probeMs: PROBE_MS, settleMs: SETTLE_MS });
    await page.goto(address, { waitUntil: 'commit' });
    const drive = (...call) => limited('The Inspector', page.evaluate(([action, ...rest]) => window.driver[action](...rest), call));
    return await use({ drive, begin, mib: () => memory(backend, env.HOME) });
  } finally {
    await browser.close();
    await stop(backend);
  }
}

const timeLaunch = (url, tools) =>
  withInspector(url, async ({ drive, begin, mib }) => {
    await drive('connect', tools);
    const ms = performance.now() - begin;
    await sleep(SETTLE_MS);
    return { ms, mib: mib() };
  });

const timeCatalog = (url, tools, typed) =>
  withInspector(url, async ({ drive }) => {
    await drive('ready');
    await sleep(SETTLE_MS);
    const connect = await drive('timed', 'connect', tools);
    const keys = [];
    for (let length = 1; length <= typed.length; length++) keys.push(await drive('timed', 'filter', typed.slice(0, length)));
    return { connect, keys, clear: await drive('timed', 'filter', '') };
  });

// Gives up after `capMs`, with a time of Infinity and no stall.
const timeResult = (url, tools, bytes, capMs) =>
  withInspector(url, async ({ drive }) => {
    await drive('connect', tools);
    await drive('fillBig', bytes);
    await sleep(SETTLE_MS);
    return Promise.race([drive('timed', 'run'), sleep(capMs, { ms: Infinity, stall: 0 }, { ref: false })]);
  });

export const inspector = { timeLaunch, timeCatalog, timeResult };
