// What must hold of a profile and its server, however its programs ended.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { DatabaseSync } from 'node:sqlite';

// Yields the journal, newest first, as the CLI reads it.
export async function auditJournal(profile, ...ledgers) {
  const writes = new Map(ledgers.flatMap((ledger) => [...ledger.writes]));
  const entries = await profile.cli(['history', '--limit', '1000000']);
  const journalled = Map.groupBy(entries, (entry) => entry.arguments.idempotencyKey);
  for (const [id, times] of writes) {
    assert.equal(times, 1, `The write ${id} arrived ${times} times.`);
    assert.equal(journalled.get(id)?.length, 1, `The write ${id} is not in the journal exactly once.`);
    assert.match(journalled.get(id)[0].outcome, /^(ok|unknown|settled)$/, `The write ${id} arrived, and the journal denies it.`);
  }
  for (const { id, outcome, arguments: { idempotencyKey } } of entries) {
    assert.notEqual(outcome, 'running', `Call ${id} has outlived its process.`);
    assert.ok(outcome !== 'ok' || writes.has(idempotencyKey), `Call ${id} stands as done, and never arrived.`);
  }
  for (const { counts } of ledgers) assert.equal(counts.replays, 0, 'A refresh token was sent twice.');
  return entries;
}

// Reads the files with other parsers than the product's. Yields the count of notes, which include drafts.
export function auditFiles(profile) {
  const files = fs.readdirSync(profile.home, { recursive: true }).map((name) => path.join(profile.home, name));
  assert.deepEqual(files.filter((file) => file.includes('damaged')), []);
  for (const file of [...files, profile.tokenFile].filter((name) => name.endsWith('.json'))) {
    assert.doesNotThrow(() => JSON.parse(fs.readFileSync(file, 'utf8')), `${file} is unreadable.`);
  }
  const database = new DatabaseSync(path.join(profile.home, 'history.sqlite'), { readOnly: true });
  assert.equal(database.prepare('PRAGMA integrity_check').get().integrity_check, 'ok');
  const { notes, sound } = database.prepare('SELECT count(*) notes, total(json_valid(CAST(value AS TEXT))) sound FROM notes').get();
  database.close();
  assert.equal(sound, notes, 'A note is unreadable.');
  return notes;
}
