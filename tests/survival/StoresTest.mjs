// A full disk and a damaged database.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { test } from 'node:test';
import { auditFiles, auditJournal } from '../soak/audit.mjs';
import { Ledger } from '../soak/ledger.mjs';
import { Profile } from '../soak/programs.mjs';

// No file can grow past `bytes`, and a write that would do so fails as on a full disk.
const diskFullAt = (bytes) => ['sh', '-c', `trap '' XFSZ; exec prlimit --fsize=${bytes} "$@"`, 'sh'];

async function signedIn(options) {
  const ledger = await new Ledger().listen();
  const profile = new Profile(options);
  await profile.cli(['servers', 'add', 'ledger', ledger.url]);
  await profile.signIn('ledger');
  await profile.cli(['call', 'ledger', 'record']);
  return { ledger, profile, file: (name) => path.join(profile.home, name) };
}

test('on a full disk no write leaves unrecorded', async () => {
  const { ledger, profile, file } = await signedIn();
  const codes = new Set();
  for (const room of [-Infinity, 0, 8, 16, 200]) {
    profile.prefix = diskFullAt(Math.max(0, fs.statSync(file('history.sqlite-wal')).size + room * 1024));
    const arrived = ledger.writes.size;
    const { code, stderr } = await profile.attempt(['call', 'ledger', 'record', `note=${room}`]);
    assert.equal(ledger.writes.size - arrived, code === 0 ? 1 : 0, stderr);
    if (code !== 0) assert.match(stderr, /free space/);
    profile.prefix = [];
    await auditJournal(profile, ledger);
    codes.add(code);
  }
  assert.deepEqual([...codes], [3, 0]);
  auditFiles(profile);
});

test('when the disk fills in mid-call the answer is shown, and the journal keeps the write', async () => {
  const { ledger, profile } = await signedIn();
  const pid = path.join(profile.scratch, 'pid');
  profile.prefix = ['sh', '-c', `trap '' XFSZ; echo $$ >"$0"; exec "$@"`, pid];
  ledger.onStep = (step) => step === 'write received' && execFileSync('prlimit', ['--fsize=0', '--pid', fs.readFileSync(pid, 'utf8').trim()]);
  assert.match((await profile.expect(['call', 'ledger', 'record'], 0, /free space/)).stdout, /Row 9/);
  assert.equal((await auditJournal(profile, ledger))[0].outcome, 'unknown');
});

test('a full disk truncates no file', async () => {
  const { ledger, profile, file } = await signedIn({ tokenFile: true });
  const exported = path.join(profile.scratch, 'catalog.json');
  fs.writeFileSync(exported, '"kept"');
  const before = fs.readFileSync(file('servers.json'), 'utf8');
  ledger.methods['resources/read'] = () => ({ contents: [{ uri: 'a://b', text: 'x'.repeat(1000) }] });
  // The larger size has room for a lock file, and for nothing else.
  for (const bytes of [0, 160]) {
    profile.prefix = diskFullAt(bytes);
    await profile.expect(['servers', 'add', 'another-server-with-a-long-name', ledger.url], 3, /free space/);
    await profile.expect(['read', 'ledger', 'a://b', '-o', exported], 2, /could not be written/);
    assert.equal(fs.readFileSync(file('servers.json'), 'utf8'), before);
    assert.equal(fs.readFileSync(exported, 'utf8'), '"kept"');
  }

  ledger.expireTokens();
  profile.prefix = diskFullAt(0);
  await profile.expect(['tools', 'ledger'], 3, /disk has room/);
  profile.prefix = [];
  await profile.cli(['tools', 'ledger']);
  assert.equal(ledger.counts.refreshes, 1, 'A refresh that cannot be noted must not spend the token.');

  ledger.expireTokens();
  profile.prefix = diskFullAt(160);
  await profile.expect(['tools', 'ledger'], 0, /token file.*cannot be used.*kept in memory/s);
  profile.prefix = [];
  await profile.expect(['tools', 'ledger'], 4, /Sign in again/);
  await auditJournal(profile, ledger);
  auditFiles(profile);
});

const DAMAGE = {
  'its header is overwritten': (bytes) => bytes.fill('x', 0, 100),
  'its tables are overwritten': (bytes) => bytes.fill('x', 4096),
  'it is cut short': (bytes) => bytes.subarray(0, 6000),
};

for (const [name, damage] of Object.entries(DAMAGE)) {
  test(`the database is set aside when ${name}`, async () => {
    const { ledger, profile, file } = await signedIn();
    const database = new DatabaseSync(file('history.sqlite'));
    database.exec('PRAGMA wal_checkpoint(TRUNCATE)');
    database.close();
    const damaged = damage(fs.readFileSync(file('history.sqlite')));
    fs.writeFileSync(file('history.sqlite'), damaged);
    ledger.writes.clear();

    const { stderr } = await profile.expect(['call', 'ledger', 'record'], 0, /history was damaged/);
    assert.deepEqual(fs.readFileSync(/\S+damaged-[\d-]+/.exec(stderr)[0]), damaged);
    assert.equal((await auditJournal(profile, ledger)).length, 1);
  });
}
