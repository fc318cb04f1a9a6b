// Every kind of answer to a write, through every kind of caller: one outcome in the history, and one send.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { OddServer } from '../differential/odd-server.mjs';
import { Provider } from '../differential/provider.mjs';
import { CLIENT, HttpAssistant, StdioAssistant } from '../gateway/assistants.mjs';
import { Profile } from '../soak/programs.mjs';

const error = (code, message, status = 200, more = {}) => (x) => x.reply(status, x.error(code, message, more));
const bare = (status) => (x) => x.reply(status, 'No');

const ANSWERS = {
  'a result': ['ok', (x) => x.send(x.answer())],
  'isError': ['tool-error', (x) => x.send(x.answer({ isError: true }))],
  'invalid params': ['rejected', error(-32602, 'Invalid arguments for tool note: output must be a string')],
  'no such method': ['rejected', error(-32601, 'Method not found')],
  'an error that says that nothing ran': ['rejected', error(-32603, 'No', 200, { data: { outcome: 'rejected' } })],
  'a transport that refuses the request': ['rejected', error(-32000, 'Not Acceptable', 406, { id: null })],
  'HTTP 400': ['rejected', bare(400)],
  'HTTP 429': ['rejected', bare(429)],
  'an internal error': ['unknown', error(-32603, 'Internal error')],
  'a closed connection behind a gateway': ['unknown', error(-32000, 'Connection closed')],
  'a time-out behind a gateway': ['unknown', error(-32001, 'Request timed out')],
  'a cancellation': ['unknown', error(-32800, 'Request cancelled')],
  'an uncaught exception': ['unknown', error(0, 'KeyError: id')],
  'a complaint about the output': ['unknown', error(-32602, 'Output validation error: Invalid structured content')],
  'the tool\'s own 400': ['unknown', error(-32004, 'Sent, but the copy bounced', 400)],
  'the tool\'s own 401': ['unknown', error(-32004, 'Sent, but the archive refused us', 401), { signsIn: true }],
  'the tool\'s own 404': ['unknown', error(-32004, 'Sent, but the contact was not found', 404)],
  'the tool\'s own word of a session': ['unknown', error(-32004, 'Sent, but the browser session was not found', 404)],
  'HTTP 408': ['unknown', bare(408)],
  'HTTP 413': ['unknown', bare(413)],
  'HTTP 499': ['unknown', bare(499)],
  'HTTP 502': ['unknown', bare(502)],
  'a broken connection': ['unknown', (x) => x.response.destroy()],
};
const EXIT_CODES = { 'ok': 0, 'tool-error': 1, 'rejected': 5, 'unknown': 6 };

function writeFile(profile, name, content) {
  const file = path.join(profile.scratch, name);
  fs.writeFileSync(file, JSON.stringify(content));
  return file;
}

// One earlier call, which succeeds, for the callers that repeat one.
const prepare = (profile, server, ...words) => profile.cli(['call', server.url, 'note', 'text=first', ...words]);

const through = (start) => [CLIENT.name, async (profile, server, arm) => {
  const assistant = await (await start(profile, server.url)).shakeHands();
  await assistant.call(arm('note'));
  await assistant.close();
}];

// Each sends one write after `arm`, and yields its exit code where that is the call's own.
const CALLERS = {
  call: ['person', async (profile, server, arm) => (await profile.attempt(['call', arm(server.url), 'note', 'text=a'])).code],
  'saved call': ['person', async (profile, server, arm) => {
    await prepare(profile, server, '--save', 'mine');
    return (await profile.attempt(['saved', 'run', arm('mine')])).code;
  }],
  'raw request': ['person', async (profile, server, arm) => {
    await profile.attempt(['request', arm(server.url), 'tools/call', 'name=note']);
  }],
  suite: ['suite', async (profile, server, arm) => {
    await profile.attempt(['test', arm(server.url), writeFile(profile, 'suite.json', { steps: [{ tool: 'note' }] })]);
  }],
  replay: ['replay', async (profile, server, arm) => {
    const bundle = path.join(profile.scratch, 'bundle.json');
    await prepare(profile, server);
    await profile.expect(['bundle', '-o', bundle], 0, /.*/);
    await profile.attempt(['replay', bundle, arm(server.url), '--yes']);
  }],
  proxy: through((profile, url) => new StdioAssistant(profile, ['proxy', url])),
  tap: through((profile, url) => new StdioAssistant(profile, ['tap', url])),
  'tap --http': through(HttpAssistant.start),
};

async function check([outcome, answer, { signsIn } = {}], [caller, send]) {
  const profile = new Profile({ tokenFile: true });
  let sends;
  const server = await OddServer.open({
    quirk: (x) => {
      x.response.setHeader('mcp-session-id', 'one');
      return x.rpc === 'tools/call' && sends !== undefined && ++sends && (answer(x) ?? true);
    },
  });
  try {
    if (signsIn) {
      await Provider.guard(server);
      await profile.signIn(server.url);
    }
    const code = await send(profile, server, (word) => { sends = 0; return word; });
    const [entry] = await profile.cli(['history', 'list']);
    assert.deepEqual([entry.outcome, entry.caller, sends], [outcome, caller, 1]);
    if (code !== undefined) assert.equal(code, EXIT_CODES[outcome]);
  } finally {
    server.close();
  }
}

for (const [name, caller] of Object.entries(CALLERS)) {
  describe(name, { concurrency: 4 }, () => {
    for (const [kind, answer] of Object.entries(ANSWERS)) test(kind, () => check(answer, caller));
  });
}
