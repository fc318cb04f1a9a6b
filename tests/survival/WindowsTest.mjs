// Real windows, beside each other and closed in mid-call.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { stop } from '../bench/processes.mjs';
import { auditFiles, auditJournal } from '../soak/audit.mjs';
import { Ledger } from '../soak/ledger.mjs';
import { Profile, openDisplay, until } from '../soak/programs.mjs';

const display = await openDisplay();

async function signedIn() {
  const ledger = await new Ledger().listen();
  const profile = new Profile({ display });
  await profile.cli(['servers', 'add', 'ledger', ledger.url]);
  await profile.signIn('ledger');
  return { ledger, profile };
}

async function quit(profile, window) {
  await profile.awaitCatalog(window, 'ledger');
  await profile.press('ctrl+q');
  await window.failed.catch(() => {});
  assert.equal(window.exitCode, 0, window.printed);
}

test('two windows and the CLI share one refresh, one journal and one list of servers', async () => {
  const { ledger, profile } = await signedIn();
  const windows = [await profile.openWindow('ledger'), await profile.openWindow('ledger')];
  // The refresh is held until the CLI needs it too.
  const { promise: allRefused, resolve: release } = Promise.withResolvers();
  ledger.onStep = (step) => step === 'refresh received' && allRefused;
  ledger.expireTokens();
  const inWindow = async (index, keys, step) => {
    await profile.awaitCatalog(windows[index], 'ledger');
    await profile.pressUntil(keys, ledger, step);
  };
  const done = (count) => until(`${count} writes`, async () => (await profile.cli(['history'])).filter(({ outcome }) => outcome === 'ok').length === count);
  await inWindow(0, 'ctrl+Return', 'token refused');
  await inWindow(1, 'F5', 'token refused');
  ledger.onStep = (step) => step === 'token refused' && release();
  await Promise.all([['call', 'ledger', 'record', 'note=cli'], ...['a', 'b', 'c'].map((name) => ['servers', 'add', name, `${ledger.url}/${name}`])]
    .map((command) => profile.cli(command)));
  await done(2);
  await inWindow(1, 'ctrl+Return', 'write received');
  await done(3);
  for (const window of windows) await quit(profile, window);

  assert.equal((await auditJournal(profile, ledger)).length, 3);
  assert.equal(ledger.counts.refreshes, 1);
  assert.equal((await profile.cli(['servers', 'list'])).length, 4);
  auditFiles(profile);
});

const CLOSINGS = {
  'the window': [quit, /closed|cancelled/],
  'the connection': [(profile) => profile.press('F5'), /connection was closed/],
};

for (const [what, [close, cause]] of Object.entries(CLOSINGS)) {
  test(`closing ${what} in mid-call leaves the write unknown`, async () => {
    const { ledger, profile } = await signedIn();
    const window = await profile.openWindow('ledger');
    ledger.onStep = (step) => step === 'write received' && new Promise(() => {});
    await profile.pressUntil('ctrl+Return', ledger, 'write received');
    await close(profile, window);
    await until('the outcome', async () => (await profile.cli(['history']))[0].outcome !== 'running');
    await stop(window);
    const [entry, ...others] = await auditJournal(profile, ledger);
    assert.deepEqual([entry.outcome, others], ['unknown', []]);
    assert.match(entry.error, cause);
  });
}

test('closing the window in mid-refresh keeps the sign-in', async () => {
  const { ledger, profile } = await signedIn();
  const window = await profile.openWindow('ledger');
  const { promise: closed, resolve: release } = Promise.withResolvers();
  ledger.onStep = (step) => step === 'refresh received' && closed;
  ledger.expireTokens();
  await profile.pressUntil('ctrl+Return', ledger, 'refresh received');
  const quitting = quit(profile, window);
  await until('the call to be given up', async () => (await profile.cli(['history']))[0].outcome === 'not-sent');
  release();
  await quitting;
  await profile.cli(['call', 'ledger', 'record']);
  assert.deepEqual([ledger.writes.size, ledger.counts.refreshes], [1, 1]);
});
