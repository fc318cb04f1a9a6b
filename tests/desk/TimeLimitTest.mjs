// Progress extends the wait for an answer, but not past the time limit.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { OddServer, event } from '../differential/odd-server.mjs';
import { throughProxy, withSdk } from '../differential/runner.mjs';
import { Profile, until } from '../soak/programs.mjs';

// Its tool reports progress for ever. `methods` are those that have come.
async function openEndless(carrier, profile) {
  const methods = [];
  const quirk = (x) => {
    methods.push(x.rpc);
    if (x.rpc !== 'tools/call') return false;
    const progress = { jsonrpc: '2.0', method: 'notifications/progress', params: { progressToken: x.message.params._meta?.progressToken ?? 0, progress: 1 } };
    const stream = x.stream ?? x.open();
    const beat = setInterval(() => (x.stream ? x.send(progress) : stream.write(event(progress))), 20);
    return stream.on('close', () => clearInterval(beat));
  };
  return Object.assign(await OddServer.open({ carrier, quirk }, profile.scratch), { methods });
}

describe('the time limit', { concurrency: true }, () => {
  for (const carrier of ['http', 'stdio']) {
    test(`${carrier}: a write that reaches it is cancelled, and unknown`, async () => {
      const profile = new Profile();
      const server = await openEndless(carrier, profile);
      await profile.expect(['call', server.address, 'note', '--max-time', '2'], 6, /time limit of 2 s/);
      assert.equal((await profile.cli(['history']))[0].outcome, 'unknown');
      await until('the cancellation', () => server.methods.includes('notifications/cancelled'));
      assert.equal(server.methods.filter((method) => method === 'tools/call').length, 1);
    });
  }

  test('is thirty times the timeout unless it is set', async () => {
    const profile = new Profile();
    await profile.expect(['call', (await openEndless('http', profile)).address, 'note', '--timeout', '1'], 6, /time limit of 30 s/);
  });

  test('holds through the proxy where it is set', async () => {
    const profile = new Profile();
    const server = await openEndless('http', profile);
    await withSdk(throughProxy(profile, [server.address, '--max-time', '2']), async (client) => {
      await assert.rejects(client.callTool({ name: 'note' }), { message: /time limit of 2 s/, data: { outcome: 'unknown' } });
      await until('the cancellation', () => server.methods.includes('notifications/cancelled'));
    });
  });

  test('ends a task, which is then cancelled', async () => {
    const methods = [];
    const task = { taskId: 'job', status: 'working', pollIntervalMs: 20 };
    const results = {
      'server/discover': { supportedVersions: ['2026-07-28'], capabilities: { tools: {} } },
      'tools/call': { resultType: 'task', ...task }, 'tasks/get': task, 'tasks/cancel': {},
    };
    const server = await OddServer.open({ quirk: (x) => methods.push(x.rpc) && x.rpc in results && x.send(x.result(results[x.rpc])) });
    await new Profile().expect(['call', server.address, 'note', '--max-time', '2'], 6, /time limit of 2 s/);
    assert.ok(methods.includes('tasks/cancel'));
  });

  test('does not count the time that a person takes to answer', async () => {
    const question = { method: 'elicitation/create', params: { message: 'Go on?', requestedSchema: { type: 'object', properties: {} } } };
    const quirk = (x) => {
      if (x.rpc === 'server/discover') return x.send(x.result({ supportedVersions: ['2026-07-28'], capabilities: { tools: {} } }));
      if (x.rpc === 'initialize') return x.send(x.error(-32601, 'Method not found'));
      return x.rpc === 'tools/call' && !x.message.params.inputResponses && x.send(x.result({ resultType: 'input_required', inputRequests: { go: question } }));
    };
    const server = await OddServer.open({ quirk });
    // For a server of 2026 the proxy makes the call itself, and hands the question to its client.
    await withSdk(throughProxy(new Profile(), [server.address, '--max-time', '3']), async (client) => {
      client.fallbackRequestHandler = () => sleep(3500, { action: 'accept', content: {} });
      assert.match((await client.callTool({ name: 'note' })).content[0].text, /noted/);
    });
  });
});
