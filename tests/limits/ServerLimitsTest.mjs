// Each limit of docs/limits.md that a server can run into, met by the real CLI under caps on memory and CPU time.
// A program that passes a cap dies of a signal, and so misses the exit code that is expected.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { Profile } from '../soak/programs.mjs';
import { CARRIERS, Stage, answer, pour, rpc } from '../survival/stage.mjs';

const MIB = 2 ** 20;
// The cap counts what is reserved, and the CLI's heap grows by 96 MiB at a time.
const SMALL_MIB = 288;
const LARGE_MIB = SMALL_MIB + 96 + 256;
const ENDLESS = ['--timeout', '0'];

async function capped(carrier, mebibytes, cpuSeconds = 10) {
  const profile = new Profile();
  profile.prefix = ['prlimit', `--data=${mebibytes * MIB}:`, `--cpu=${cpuSeconds}`, '--core=0'];
  const stage = await Stage.open(carrier, profile);
  // The cap is not meant for the server, which would inherit it.
  stage.address = stage.address.replace('stdio:', 'stdio:prlimit --data=unlimited: ');
  const act = (code, words, ...rest) => profile.expect(['call', stage.address, 'act', ...rest, ...ENDLESS], code, words);
  return { profile, stage, act };
}

test('the cap on memory bites', async () => {
  const { profile, stage } = await capped('body', SMALL_MIB);
  stage.act = ({ stream }) => pour(stream, Buffer.alloc(MIB, ' '));
  assert.ok((await profile.attempt(['call', stage.address, 'act'])).signal);
});

for (const carrier of CARRIERS) {
  test(`message size: ${carrier} without end`, async () => {
    const { stage, act } = await capped(carrier, LARGE_MIB);
    stage.act = ({ stream, frame }) => {
      stream.write(frame('"').toString().trimEnd());
      pour(stream, Buffer.alloc(MIB, 'x'));
    };
    await act(6, /(larger|more) than 256 MiB/);
  });

  test(`nesting: ${carrier}`, async () => {
    const { stage, act } = await capped(carrier, SMALL_MIB);
    stage.act = ({ id, send }) => send(answer(id).replace('"done"', '['.repeat(MIB) + ']'.repeat(MIB)));
    await act(6, /nested more than 256 levels/);
  });
}

test('message size: a length that is announced is refused unread', async () => {
  const { stage, act } = await capped('body', SMALL_MIB);
  stage.act = ({ stream }) => stream.writeHead(200, { 'content-length': 1e12 }).write('{');
  await act(6, /larger than 256 MiB/);
});

for (const carrier of ['body', 'events']) {
  test(`decompression: ${carrier} of 4 GiB`, async () => {
    const { stage, act } = await capped(carrier, LARGE_MIB);
    const member = gzipSync(Buffer.alloc(16 * MIB, 'x'));
    stage.act = ({ stream }) => stream.writeHead(200, { 'content-encoding': 'gzip' }).end(Buffer.concat(Array(256).fill(member)));
    await act(6, /(larger|more) than 256 MiB/);
  });
}

const PAGES = {
  'pages': ['stdio', [], /10000 pages/],
  'entries': ['body', Array(20_000).fill({ name: 'a' }), /200000 entries/],
  'bytes': ['body', [{ name: 'a', description: 'x'.repeat(8 * MIB) }], /add up to more than 256 MiB/],
};

for (const [what, [carrier, tools, words]] of Object.entries(PAGES)) {
  test(`tools and pages: endless ${what}`, async () => {
    const { profile, stage } = await capped(carrier, what === 'bytes' ? LARGE_MIB : SMALL_MIB, 20);
    const page = JSON.stringify(tools);
    stage.methods['tools/list'] = ({ id, send }) => send(`{"jsonrpc":"2.0","id":${id},"result":{"nextCursor":"${id}","tools":${page}}}`);
    await profile.expect(['tools', stage.address], 5, words);
  });
}

test('schema expansion: 2^60 references are cut short, and the call goes on', async () => {
  const { profile, stage, act } = await capped('body', SMALL_MIB);
  const next = (level) => ({ $ref: `#/$defs/${level + 1}` });
  const levels = (make) => Object.fromEntries(Array.from({ length: 61 }, (_, level) => [level, level === 60 ? { type: 'string' } : make(next(level))]));
  stage.schema = { properties: { a: next(-1) }, $defs: levels((it) => ({ allOf: [it, { anyOf: [it, it] }] })) };
  await act(0, /too many steps/, 'a=text');
  stage.schema = { properties: { a: next(-1) }, $defs: levels((it) => ({ type: 'object', properties: { left: it, right: it } })) };
  await profile.expect(['tools', stage.address, 'act'], 0, /^/);
  await act(0, /^/, 'a:={}');
});

test('pattern work: backtracking without end is cut short, and the call goes on', async () => {
  const { stage, act } = await capped('body', SMALL_MIB);
  stage.schema = { properties: { words: { items: { pattern: '^(a+)+\\1$' } } } };
  await act(0, /pattern .* takes too many steps/, `words:=${JSON.stringify(Array(1000).fill(`${'a'.repeat(60)}!`))}`);
});

test('redirects: a loop', async () => {
  const { stage, act } = await capped('body', SMALL_MIB);
  stage.act = ({ stream }) => stream.writeHead(307, { location: '/mcp' }).end();
  await act(5, /redirects more than 5 times/);
  assert.equal(stage.count('tools/call'), 6);
});

const LOG_LINE = rpc({ method: 'notifications/message', params: { level: 'debug', data: 'x' } });

for (const carrier of ['events', 'sse', 'stdio']) {
  test(`event rate: a flood over ${carrier} is thinned, and the answer behind it arrives`, async () => {
    const { profile, stage, act } = await capped(carrier, SMALL_MIB);
    // With its clock slowed, the flood is a flood also on a machine that is busy.
    profile.prefix.push('faketime', '-m', '-f', '+0 x0.01');
    stage.act = async ({ id, send, stream, frame }) => {
      await pour(stream, frame(LOG_LINE).toString().repeat(1000), 20);
      send(answer(id));
    };
    assert.equal((await act(0, /more than 2500 messages a second/)).stdout, 'done\n');
  });
}

test('event rate: a flood without end waits at the server, and the call times out', async () => {
  const { profile, stage } = await capped('events', SMALL_MIB);
  stage.act = ({ stream, frame }) => pour(stream, frame(LOG_LINE).toString().repeat(10_000));
  await profile.expect(['call', stage.address, 'act', '--timeout', '3'], 6, /did not answer within 3 s/);
});

test('event rate: a flood of requests opens a bounded number of connections', async () => {
  // Each connection has a thread, whose stack counts as memory.
  const { stage, act } = await capped('events', LARGE_MIB + SMALL_MIB);
  stage.act = ({ id, stream, frame }) => {
    stream.write(Buffer.concat([...Array.from({ length: 500 }, (_, n) => frame(rpc({ id: n, method: 'ping' }))), frame(answer(id))]));
  };
  await act(0, /more than 64 things at once/);
});
