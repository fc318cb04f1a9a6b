// Times the MCP Inspector's web UI, from starting it and its browser to the first frame with every tool.
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';
import { chromium } from 'playwright-core';
import { SETTLE_MS, announcement, freshEnvironment, launch, limited, local, memory, peerNode, stop } from './processes.mjs';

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

// Runs in the page, which keeps Playwright's own queries out of the time.
async function connectAndShowTools(count) {
  const steps = [
    () => document.querySelector('input[aria-label^="Connect or disconnect"]'),
    () => document.querySelector('header input[value=Tools]'),
    () => document.querySelectorAll('[data-testid=tools-screen] button.list-item').length === count,
  ];
  for (const step of steps) {
    let found;
    while (!found) {
      await new Promise(requestAnimationFrame);
      found = step();
    }
    await new Promise((resolve) => setTimeout(resolve));
    found.click?.();
  }
}

export async function timeInspectorLaunch(url, tools) {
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
  const inspector = launch(peerNode, [local('node_modules/.bin/mcp-inspector'), '--web', '--catalog', catalog], {
    cwd: env.HOME,
    env: { ...env, ...settings },
  });
  const address = await announcement(inspector, /http:\/\/127\.0\.0\.1:\S+/);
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
    await page.goto(address, { waitUntil: 'commit' });
    await limited('The Inspector', page.evaluate(connectAndShowTools, tools));
    const ms = performance.now() - begin;
    await page.waitForTimeout(SETTLE_MS);
    return { ms, mib: memory(inspector, env.HOME) };
  } finally {
    await browser.close();
    await stop(inspector);
  }
}
