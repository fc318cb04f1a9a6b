// A real gnome-keyring that is locked, and whose password prompt cannot be shown.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { test } from 'node:test';
import { Ledger } from '../soak/ledger.mjs';
import { Profile } from '../soak/programs.mjs';

const COLLECTION = '/org/freedesktop/secrets/collection/login';

// As a login does it, over the daemon's control socket: a zero byte, then length, operation and the counted password.
async function unlock(password) {
  const head = Buffer.alloc(13);
  [12 + password.length, 1, password.length].forEach((number, i) => head.writeUInt32BE(number, 1 + 4 * i));
  const socket = connect(`${process.env.XDG_RUNTIME_DIR}/keyring/control`);
  socket.write(Buffer.concat([head, Buffer.from(password)]));
  await once(socket, 'data');
}

test('a locked keychain is named as the cause, and nothing in it is lost', async () => {
  const { HOME, XDG_RUNTIME_DIR, MCPDESK_TEST_ISOLATED } = process.env;
  assert.ok(MCPDESK_TEST_ISOLATED && HOME === XDG_RUNTIME_DIR, 'This locks the keyring, so it runs only isolated, beside a private one.');
  const ledger = await new Ledger().listen();
  const profile = new Profile();
  await profile.cli(['servers', 'add', 'ledger', ledger.url]);
  await profile.cli(['servers', 'add', 'keyed', ledger.url, '--header', 'X-Api-Key: a-practice-key']);
  await profile.signIn('ledger');

  execFileSync('gdbus', ['call', '--session', '-d', 'org.freedesktop.secrets', '-o', '/org/freedesktop/secrets',
    '-m', 'org.freedesktop.Secret.Service.Lock', `['${COLLECTION}']`]);
  const commands = [['call', 'ledger', 'record'], ['tools', 'keyed'], ['logout', 'ledger'], ['logout', 'ledger', '--forget'],
    ['servers', 'remove', 'keyed'], ['servers', 'add', 'new', ledger.url, '--header', 'X-Api-Key: another-key']];
  for (const command of commands) await profile.expect(command, 4, /Unlock the keychain/);
  assert.equal(ledger.writes.size, 0);

  await unlock('practice');
  await profile.cli(['call', 'keyed', 'record']);
  assert.deepEqual((await profile.cli(['servers', 'list'])).map(({ name }) => name), ['ledger', 'keyed']);
});
