// Kills the CLI, the proxy and the window with SIGKILL during writes, token refreshes and changes to the saved servers,
// and audits the profile after each. Every kill follows a chosen step by a random delay; the seed fixes both.
//
//   kills.mjs [--kills 200] [--seed 1] [--programs FOLDER]
import assert from 'node:assert/strict';
import { createHash, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { limited, stop } from '../bench/processes.mjs';
import { StdioAssistant } from '../gateway/assistants.mjs';
import { auditFiles, auditJournal } from './audit.mjs';
import { Ledger } from './ledger.mjs';
import { Profile, openDisplay, programsOption } from './programs.mjs';

const { values: options } = parseArgs({
  options: { kills: { type: 'string', default: '200' }, seed: { type: 'string', default: '1' }, programs: programsOption },
});

// One round: who is killed, and after which step. What is "arriving" is then lost on its way, and what is
// "received" is counted but not answered.
const ROUND = [
  ['cli', 'write received'], ['cli', 'refresh received'], ['window', 'write received'], ['window', 'refresh received'],
  ['cli', 'write arriving'], ['cli', 'refresh arriving'], ['window', 'write arriving'], ['window', 'refresh arriving'],
  ['proxy', 'write received'], ['proxy', 'refresh received'], ['proxy', 'write arriving'], ['proxy', 'refresh arriving'],
  ['proxy', 'write answered'], ['proxy', 'journal touched'],
  ['cli', 'write answered'], ['cli', 'refresh answered'], ['cli', 'journal touched'], ['cli', 'grants touched'],
  ['window', 'write answered'], ['window', 'refresh answered'], ['window', 'journal touched'],
  ['cli', 'token refused'], ['cli', 'catalog answered'], ['cli', 'started'], ['servers', 'started'], ['servers', 'servers touched'],
];
// A short run reaches the first list. The others last about a millisecond, and so need many tries.
const CERTAIN_PHASES = ['refresh noted, not delivered', 'refresh at the server', 'write journalled, not delivered', 'write at the server'];
const BRIEF_PHASES = ['before the refresh', 'refresh answered, not stored', 'refresh stored', 'write answered, not recorded', 'write recorded'];
const KILLS_FOR_BRIEF_PHASES = 100;

let draws = 0;
const random = () => createHash('sha256').update(`${options.seed}/${draws++}`).digest().readUInt32BE() / 2 ** 32;

// Timers are too coarse for the shortest delays.
async function pause(ms) {
  const end = performance.now() + ms;
  while (performance.now() < end) await (end - performance.now() > 2 ? sleep(1) : new Promise(setImmediate));
}

async function prepare(display, tokenFile) {
  const ledger = await new Ledger().listen();
  const profile = new Profile({ programs: options.programs, display, tokenFile });
  await profile.cli(['servers', 'add', 'ledger', ledger.url]);
  await profile.signIn('ledger');
  await profile.cli(['call', 'ledger', 'record']);
  return { ledger, profile, journalled: 1 };
}

// Tells `report` of changes to the profile's files, as steps.
function watchFiles({ home }, report) {
  const steps = { 'history.sqlite-wal': 'journal touched', 'servers.json.lock': 'servers touched' };
  const watchers = [
    fs.watch(home, (_, name) => steps[name] && report(steps[name])),
    fs.watch(path.join(home, 'grants'), () => report('grants touched')),
  ];
  return () => watchers.forEach((watcher) => watcher.close());
}

// It ends by itself once the write is answered, as `call` does.
function startProxy(profile) {
  const assistant = new StdioAssistant(profile, ['proxy', 'ledger']);
  assistant.shakeHands().then(() => assistant.call('record', { idempotencyKey: randomUUID() })).then(() => assistant.close()).catch(() => {});
  return Object.assign(assistant.child, { failed: assistant.ended });
}

function startCli(profile, victim) {
  if (victim === 'proxy') return startProxy(profile);
  const saved = ['servers', 'add', `kept-${randomUUID()}`, 'http://127.0.0.1:1/mcp', '--header', `X-Api-Key: ${randomUUID()}`];
  return profile.start('mcpdesk-cli', victim === 'servers' ? saved : ['call', 'ledger', 'record']);
}

// Yields the steps that came before the kill, or nothing if the program had ended by then.
async function strike({ ledger, profile }, victim, step, delay) {
  const window = victim === 'window' ? await profile.openWindow('ledger') : null;
  const steps = new Set();
  const { promise: reached, resolve: reach } = Promise.withResolvers();
  ledger.onStep = (it) => {
    steps.add(it);
    if (it === step) reach();
    return it === step && /arriving|received/.test(it) ? new Promise(() => {}) : undefined;
  };
  const unwatch = watchFiles(profile, ledger.onStep);
  ledger.expireTokens();
  const child = window ?? startCli(profile, victim);
  ledger.onStep('started');

  const press = () => window && profile.press('ctrl+Return');
  const again = setInterval(press, 2000);
  press();
  await limited(`Waiting for "${step}"`, Promise.race([reached, child.failed.catch(() => {})]));
  clearInterval(again);
  await pause(delay);
  const before = new Set(steps);
  await stop(child);
  unwatch();
  ledger.onStep = () => {};
  return child.signalCode === 'SIGKILL' ? before : null;
}

// Whether the sign-in still works. It may be lost only where a refresh was under way, and must say so.
async function keptSignIn({ profile }) {
  const noted = fs.readdirSync(path.join(profile.home, 'grants')).some((name) => name.startsWith('spent-'));
  const { code, stderr } = await profile.attempt(['tools', 'ledger']);
  if (code === 0) return true;
  assert.ok(code === 4 && noted && stderr.includes('A refresh was sent and its outcome is unknown'), stderr);
  await profile.signIn('ledger');
  return false;
}

// The secret of the newest saved server can be read, and the list can still be changed.
async function auditServers({ profile }) {
  const { name } = (await profile.cli(['servers', 'list'])).at(-1);
  if (name !== 'ledger') assert.match((await profile.attempt(['tools', name])).stderr, /127\.0\.0\.1:1 cannot be reached/);
  await profile.cli(['servers', 'add', 'spare', 'http://127.0.0.1:1/mcp']);
  await profile.cli(['servers', 'remove', 'spare']);
}

// Where the kill landed, by what the server saw and what the profile holds afterwards.
function phaseOf(steps, entry, arrived, signedIn, refreshed) {
  if (!signedIn && !refreshed) return 'refresh noted, not delivered';
  if (!signedIn) return steps.has('refresh answered') ? 'refresh answered, not stored' : 'refresh at the server';
  if (entry?.outcome === 'ok') return 'write recorded';
  if (arrived) return steps.has('write answered') ? 'write answered, not recorded' : 'write at the server';
  if (entry) return 'write journalled, not delivered';
  return refreshed ? 'refresh stored' : 'before the refresh';
}

async function killOnce(site, victim, step) {
  const { ledger, profile } = site;
  const refreshes = ledger.counts.refreshes;
  const steps = await strike(site, victim, step, (step === 'started' ? 30 : 8) * random() ** 3);
  const entries = await auditJournal(profile, ledger);
  const refreshed = ledger.counts.refreshes > refreshes;
  site.notes = auditFiles(profile);
  const signedIn = await keptSignIn(site);
  if (victim === 'servers') await auditServers(site);

  const entry = entries.length > site.journalled ? entries[0] : undefined;
  site.journalled = entries.length;
  // Otherwise the next write of its kind would ask first.
  for (const { id } of entries.filter(({ outcome }) => outcome === 'unknown')) await profile.cli(['history', 'settle', `${id}`]);
  if (!steps) return null;
  if (victim === 'servers') return 'saving a server';
  return phaseOf(steps, entry, ledger.writes.has(entry?.arguments.idempotencyKey), signedIn, refreshed);
}

const display = await openDisplay();
const sites = [await prepare(display, false), await prepare(display, true)];
const phases = Object.fromEntries([...CERTAIN_PHASES, ...BRIEF_PHASES, 'saving a server'].map((phase) => [phase, { cli: 0, proxy: 0, window: 0 }]));
const wanted = Number(options.kills);
for (let turn = 0, kills = 0; kills < wanted; turn++) {
  const [victim, step] = ROUND[turn % ROUND.length];
  // Three in four use the keyring, and the others a token file.
  const phase = await killOnce(sites[random() < 0.75 ? 0 : 1], victim, step).catch((cause) => {
    throw new Error(`Seed ${options.seed}, turn ${turn}: ${victim} killed after "${step}"`, { cause });
  });
  if (!phase) continue;
  phases[phase][victim === 'servers' ? 'cli' : victim]++;
  kills++;
}

console.table(phases);
for (const { ledger, profile, journalled, notes } of sites) {
  console.log(`${profile.tokenFile ? 'Token file' : 'Keyring'}: ${ledger.writes.size} writes arrived, ${journalled} are journalled; `
    + `${ledger.counts.refreshes} refreshes, ${ledger.counts.replays} replayed; ${notes ?? 0} notes.`);
}
for (const phase of CERTAIN_PHASES) assert.ok(Object.values(phases[phase]).every(Boolean), `Not each program was killed in "${phase}".`);
for (const phase of wanted < KILLS_FOR_BRIEF_PHASES ? [] : BRIEF_PHASES) {
  assert.ok(Object.values(phases[phase]).some(Boolean), `No kill landed in "${phase}".`);
}
console.log(`${wanted} kills: no write doubled or missing, and every store readable.`);
process.exit(0);
