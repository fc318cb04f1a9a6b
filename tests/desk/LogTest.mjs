// The layers' own log is off unless it is asked for, and holds no secret.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { test } from 'node:test';
import { OddServer } from '../differential/odd-server.mjs';
import { Profile } from '../soak/programs.mjs';

test('a secret that a server echoes is masked in the log', async (context) => {
  const key = randomBytes(16).toString('hex');
  const server = await OddServer.open({ quirk: (x) => x.rpc === 'tools/call' && x.send(x.error(-32603, `I cannot use ${key}`)) });
  context.after(() => server.close());
  const call = ['call', server.url, 'note', '--yes', '-H', `X-Api-Key: ${key}`];
  const { stderr } = await new Profile().expect(call, 6, /mcpdesk\.desk: "note" ends as "unknown".*I cannot use/, { QT_LOGGING_RULES: 'mcpdesk.*=true' });
  assert.match(stderr, /mcpdesk\.mcp: speaking/);
  assert.ok(!stderr.includes(key));
  assert.doesNotMatch((await new Profile().attempt(call)).stderr, /mcpdesk\.desk/);
});
