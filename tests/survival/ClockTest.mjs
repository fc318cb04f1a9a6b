// Sleep, as a program sees it: the wall clock jumps, and the monotonic one does not.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { announcement } from '../bench/processes.mjs';
import { Ledger } from '../soak/ledger.mjs';
import { Profile, until } from '../soak/programs.mjs';

const [library] = fs.globSync('/usr/{lib,lib64,lib/*-linux-*}/faketime/libfaketimeMT.so.1');

function fakeClock(profile) {
  assert.ok(library, 'This needs libfaketime.');
  const file = path.join(profile.scratch, 'offset');
  const set = (offset) => {
    fs.writeFileSync(`${file}.new`, offset);
    fs.renameSync(`${file}.new`, file);
  };
  set('+0');
  return { set, env: { LD_PRELOAD: library, FAKETIME_TIMESTAMP_FILE: file, FAKETIME_NO_CACHE: '1', FAKETIME_DONT_FAKE_MONOTONIC: '1' } };
}

async function signedIn() {
  const ledger = await new Ledger().listen();
  const profile = new Profile();
  await profile.signIn(ledger.url);
  return { ledger, profile, clock: fakeClock(profile) };
}

describe('the clock jumps', { concurrency: true }, () => {
  for (const offset of ['+9h', '-9h']) {
    test(`${offset} in mid-call, which is no timeout`, async () => {
      const { ledger, profile, clock } = await signedIn();
      ledger.onStep = (step) => step === 'write received' && clock.set(offset);
      await profile.cli(['call', ledger.url, 'record'], clock.env);
      const [{ outcome, durationMs }] = await profile.cli(['history']);
      assert.ok(outcome === 'ok' && durationMs >= 0 && durationMs < 3_600_000, `${outcome} after ${durationMs} ms`);
    });

    test(`${offset} while following, and token, session and subscription are renewed`, async () => {
      const { ledger, profile, clock } = await signedIn();
      let text = 'before';
      ledger.methods = { 'resources/subscribe': () => ({}), 'resources/read': ({ uri }) => ({ contents: [{ uri, text }] }) };
      const follower = profile.start('mcpdesk-cli', ['read', ledger.url, 'a://b', '--follow'], clock.env);
      await until('the first read', () => follower.printed.includes(text));

      text = 'changed during sleep';
      ledger.expireTokens();
      ledger.forgetSessions({ unheard: true });
      clock.set(offset);
      await until('the change', () => follower.printed.includes(text));
      text = 'changed after sleep';
      await until('the new stream', () => ledger.notify('notifications/resources/updated', { uri: 'a://b' }));
      await until('the next change', () => follower.printed.includes(text));
      assert.deepEqual([ledger.counts.refreshes, ledger.counts.replays, ledger.counts.handshakes], [1, 0, 2]);
    });
  }

  test('while watching events, and the gap is reported', async () => {
    const profile = new Profile();
    const clock = fakeClock(profile);
    const url = await announcement(profile.start('mcpdesk-sandbox', ['paperclip', '--auto-approve']), /^http\S+/);
    const jar = path.join(profile.scratch, 'jar');
    await profile.cli(['login', url], { BROWSER: `curl -sL -b ${jar} -c ${jar}` });
    const { companyId } = (await profile.cli(['call', url, 'paperclip_connection'])).structuredContent;
    const { tasks } = (await profile.cli(['call', url, 'paperclip_search_tasks', `companyId=${companyId}`, 'query=e'])).structuredContent;
    const watcher = profile.start('mcpdesk-cli',
      ['watch', url, 'paperclip.task.status_changed', `companyId=${companyId}`, `taskId=${tasks[0].id}`, '--verbose'], clock.env);
    const subscribed = () => watcher.printed.match(/events\/subscribe +200/g)?.length;
    await until('the subscription', () => subscribed() === 1 || assert.equal(watcher.exitCode, null, watcher.printed));
    clock.set('+9h');
    await until('its renewal', () => subscribed() === 2);
    assert.match(watcher.printed, /has slept.*events may have been missed/);
  });
});
