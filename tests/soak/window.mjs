// Keeps one real window at calls, token refreshes and reconnects, over HTTP and stdio, and fails unless its memory,
// descriptors and threads are flat from the time that its bounded buffers are full.
//
//   window.mjs [--minutes 20] [--programs FOLDER]
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { auditFiles, auditJournal } from './audit.mjs';
import { judge } from './flatness.mjs';
import { Ledger } from './ledger.mjs';
import { Profile, bridgeTo, openDisplay, programsOption } from './programs.mjs';

const { values: options } = parseArgs({ options: { minutes: { type: 'string', default: '20' }, programs: programsOption } });

const CALLS_PER_VISIT = 8;
const PAUSE_MS = 250;
// Twice the Server log, which is the last buffer to fill, and more tokens than the redactor keeps.
const FULL = { logged: 20_000, refreshes: 70 };

const servers = {
  remote: await new Ledger({ tokenSeconds: 3, logLinesPerCall: 80 }).listen(),
  local: new Ledger({ logLinesPerCall: 80 }),
};
const { remote, local } = servers;
const profile = new Profile({ programs: options.programs, display: await openDisplay() });
const socket = path.join(profile.scratch, 'ledger.socket');
local.listenOnSocket(socket);
await profile.cli(['servers', 'add', 'remote', remote.url]);
await profile.cli(['servers', 'add', 'local', bridgeTo(socket)]);
await profile.signIn('remote');
const window = await profile.openWindow('remote');

function measure() {
  const status = fs.readFileSync(`/proc/${window.pid}/status`, 'utf8');
  const field = (name) => Number(new RegExp(`^${name}:\\s+(\\d+)`, 'm').exec(status)[1]);
  return { memoryKiB: field('RssAnon') + field('VmSwap'), descriptors: fs.readdirSync(`/proc/${window.pid}/fd`).length, threads: field('Threads') };
}

// Moves on to the next server, reconnects and calls. Halfway, the server loses its sessions and tokens.
async function visit(name, keys) {
  const ledger = servers[name];
  await profile.press(keys);
  await profile.pressUntil('F5', ledger, 'catalog answered');
  await profile.awaitCatalog(window, name);
  for (let call = 0; call < CALLS_PER_VISIT; call++) {
    await sleep(PAUSE_MS);
    if (call === CALLS_PER_VISIT / 2) {
      ledger.forgetSessions();
      ledger.expireTokens();
    }
    await profile.pressUntil('ctrl+Return', ledger, 'write answered');
  }
  await sleep(PAUSE_MS);
}

const began = Date.now();
const minutes = () => (Date.now() - began) / 60_000;
const samples = [];
console.log('minute  calls  refreshes  handshakes  memory KiB  descriptors  threads');
for (let shown = -1; minutes() < Number(options.minutes);) {
  await visit('local', 'ctrl+Next');
  await visit('remote', 'ctrl+Prior');
  const sample = measure();
  const full = Math.min(remote.counts.logged, local.counts.logged) >= FULL.logged && remote.counts.refreshes >= FULL.refreshes;
  if (full) samples.push(sample);
  if (Math.floor(minutes()) === shown) continue;
  shown = Math.floor(minutes());
  const cells = [[shown, 6], [remote.writes.size + local.writes.size, 7], [remote.counts.refreshes, 11],
    [remote.counts.handshakes + local.counts.handshakes, 12], [sample.memoryKiB, 12], [sample.descriptors, 13], [sample.threads, 9]];
  console.log(cells.map(([value, width]) => `${value}`.padStart(width)).join('') + (full ? '' : '  filling'));
}

await profile.press('ctrl+q');
await window.failed.catch(() => {});
assert.equal(window.exitCode, 0, 'The window did not quit in good order.');
await auditJournal(profile, remote, local);
auditFiles(profile);
const verdict = judge(samples);
console.table(verdict);
assert.ok(Object.values(verdict).every(({ flat }) => flat), 'The window keeps growing.');
console.log(`Flat over ${samples.length} samples.`);
process.exit(0);
