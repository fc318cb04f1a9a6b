// What a bundle holds, and what replay, suites and the mock make of it.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { test } from 'node:test';
import { Profile } from '../soak/programs.mjs';
import { CARRIERS, Stage, rpc } from '../survival/stage.mjs';

const MASK = '[redacted]';
const word = () => `w${randomBytes(12).toString('hex')}`;
const text = (value) => ({ content: [{ type: 'text', text: typeof value === 'string' ? value : JSON.stringify(value) }] });
const stdio = (...words) => `stdio:${words.map((it) => JSON.stringify(it)).join(' ')}`;

// A profile with the saved server `s`, whose tool `act` answers with `desk.result`.
async function openDesk(carrier = 'body', options = []) {
  const profile = new Profile({ tokenFile: true });
  const stage = await Stage.open(carrier, profile);
  const file = (name) => path.join(profile.scratch, name);
  const desk = {
    profile,
    stage,
    file,
    result: text('done'),
    ticket: file('ticket.json'),
    mock: stdio(path.join(profile.programs, 'mcpdesk-cli'), 'mock', file('ticket.json')),
    act(given, result = desk.result) {
      desk.result = result;
      fs.writeFileSync(file('arguments.json'), JSON.stringify(given));
      return profile.attempt(['call', 's', 'act', '--args', file('arguments.json'), '--yes']);
    },
    async bundle(...words) {
      await profile.cli(['bundle', '-o', desk.ticket, ...words]);
      return fs.readFileSync(desk.ticket, 'utf8');
    },
    // Yields the exit code, the verdicts, and the arguments that arrived.
    async replay(...words) {
      stage.seen = [];
      const { code, stdout, stderr } = await profile.attempt(['replay', desk.ticket, 's', '--yes', '--json', ...words]);
      const sent = stage.seen.filter(({ method }) => method === 'tools/call').map(({ params }) => params.arguments);
      return { code, stderr, sent, verdicts: JSON.parse(stdout || '[]').map(({ verdict }) => verdict) };
    },
  };
  stage.act = ({ id, send }) => send(rpc({ id, result: desk.result }));
  await profile.cli(['servers', 'add', 's', stage.address, ...options]);
  return desk;
}

for (const carrier of CARRIERS) {
  test(`by default it holds no value of a successful result, over ${carrier}`, async () => {
    const desk = await openDesk(carrier);
    const hidden = [];
    const value = (made = word()) => hidden[hidden.push(String(made)) - 1] && made;
    const [orderId, argument, failure] = [word(), word(), word()];
    const results = [
      text(`Dear ${value()}`),
      text({ order: { id: orderId, type: value(), cents: value(918273645) }, rows: [{ a: value() }, { a: value() }], [value('ann@example.test')]: 1 }),
      { content: [{ type: 'image', mimeType: 'image/png', data: value() }, { type: 'resource', resource: { uri: `file:${value()}`, text: value() } }] },
      { content: [], structuredContent: { tools: [value()], content: [{ type: value() }] }, _meta: { note: value() } },
      text(`${value()} `.repeat(5000)),
      text(`${value()} `.repeat(30_000)),
    ];
    for (const result of results) assert.equal((await desk.act({}, result)).code, 0);
    await desk.act({ orderId, argument }, { ...text(failure), isError: true });
    desk.stage.methods['resources/read'] = ({ id, params, send }) => {
      send(rpc({ method: 'notifications/progress', params: { progressToken: 1, progress: 1, message: value() } }));
      send(rpc({ id, result: { contents: [{ uri: params.uri, text: value() }] } }));
    };
    if (carrier !== 'body') await desk.profile.cli(['read', 's', 'note:1']);

    const bundle = await desk.bundle();
    assert.deepEqual(hidden.filter((it) => bundle.includes(it)), []);
    const { format, calls, traffic } = JSON.parse(bundle);
    assert.equal(format, 2);
    assert.deepEqual(JSON.parse(calls[1].resultShape.content[0].text), {
      'order': { id: orderId, type: '<string>', cents: '<number>' }, 'rows': [{ a: '<string>' }, '<2 items in all>'], '<key>': '<number>',
    });
    assert.deepEqual([calls[6].arguments, calls[6].result.content[0].text], [{ orderId, argument }, failure]);
    for (const kept of [argument, failure, 'inputSchema']) assert.ok(JSON.stringify(traffic).includes(kept), kept);

    const whole = await desk.bundle('--with-results');
    assert.deepEqual(hidden.slice(0, 13).filter((it) => !whole.includes(it)), []);
    const bare = await desk.bundle('--no-payloads');
    assert.deepEqual([...hidden, orderId, argument, failure].filter((it) => bare.includes(it)), []);
  });
}

test('it says what it holds, and never that it is safe', async () => {
  const { profile, ticket } = await openDesk();
  for (const [options, said] of [[[], /only its shape/], [['--with-results'], /whole results/], [['--no-payloads'], /no arguments or results/]]) {
    const { stderr } = await profile.expect(['bundle', '-o', ticket, ...options], 0, said);
    const { summary } = await profile.cli(['bundle', 'show', ticket]);
    assert.match(summary, said);
    for (const told of [stderr, summary]) assert.match(told, /Known and recognised secrets are masked/);
  }
  assert.doesNotMatch((await profile.attempt(['bundle', '--help'])).stdout, /safe/);
  await profile.expect(['bundle', '-o', ticket, '--with-results', '--no-payloads'], 2, /not both/);
});

test("another server's calls to the same address do not crowd this one's out", async () => {
  const desk = await openDesk('body', ['-H', `X-Api-Key: ${word()}`]);
  fs.writeFileSync(desk.file('suite.json'), JSON.stringify({ steps: [{ tool: 'act' }] }));
  await desk.profile.cli(['test', 's', desk.file('suite.json'), '--yes']);
  await desk.profile.cli(['servers', 'add', 'busy', desk.stage.address, '-H', `X-Api-Key: ${word()}`]);
  fs.writeFileSync(desk.file('suite.json'), JSON.stringify({ steps: Array(200).fill({ tool: 'ping' }) }));
  await desk.profile.cli(['test', 'busy', desk.file('suite.json')]);
  assert.deepEqual(JSON.parse(await desk.bundle('s')).calls.map(({ tool, caller }) => [tool, caller]), [['act', 'suite']]);
});

test("secrets in a server's last words are masked, also where the quote cuts them", async () => {
  const { profile, file, bundle } = await openDesk();
  const random = (bytes) => randomBytes(bytes).toString('base64').replace(/\W/g, 'q');
  const [known, named, told] = [random(30), random(30), random(30)];
  const block = Array.from({ length: 12 }, () => random(48));
  const edge = (end) => `-----${end} PRIVATE KEY-----`;
  const logs = [
    `${'Starting. '.repeat(18)}${known}`,
    `{ apiKey: '${named}' }\nUsing token: ${told}`,
    [edge('BEGIN'), ...block, edge('END')].join('\n'),
  ];
  for (const log of logs) {
    fs.writeFileSync(file('log'), `${log}\nGiving up.\n`);
    await profile.cli(['servers', 'add', 'dies', stdio('sh', '-c', 'cat "$0" >&2', file('log')), '--replace', '--env', `API_KEY=${known}`]);
    for (const options of [[], ['--no-payloads']]) {
      const written = await bundle('dies', ...options);
      assert.match(written, /Giving up/);
      assert.deepEqual([known, named, told, ...block].filter((secret) => written.includes(secret.slice(0, 16))), []);
    }
  }
});

test('a secret that an older release left in the history reaches no suite and no bundle', async () => {
  const desk = await openDesk();
  await desk.act({ note: 'to be replaced' });
  const key = ['ghp', randomBytes(40).toString('base64').replace(/\W/g, 'q').slice(0, 36)].join('_');
  const database = new DatabaseSync(path.join(desk.profile.home, 'history.sqlite'));
  database.prepare('UPDATE calls SET arguments = ?').run(JSON.stringify({ note: `Push with ${key}`, n: 1 }));
  database.close();
  assert.deepEqual((await desk.profile.cli(['history', 'suite', '1'])).steps[0].arguments, { note: '${note}', n: 1 });
  const [call] = JSON.parse(await desk.bundle()).calls;
  assert.deepEqual([call.arguments.note, call.secretFields], [`Push with ${MASK}`, ['note']]);
});

test('with only shapes, an id is still carried, a replay compares nothing, and the mock says why it cannot answer', async () => {
  const desk = await openDesk();
  await desk.act({ make: true }, text({ orderId: 'order-old', total: 7 }));
  await desk.act({ orderId: 'order-old' }, text('read'));
  await desk.act({ bad: true }, { ...text('No.'), isError: true });
  await desk.bundle();

  desk.result = text({ orderId: 'order-new', total: 8 });
  const { code, verdicts, sent } = await desk.replay();
  assert.deepEqual([code, verdicts, sent[1]], [0, ['not-compared', 'not-compared', 'fixed'], { orderId: 'order-new' }]);
  const suite = await desk.profile.cli(['bundle', 'suite', desk.ticket]);
  assert.deepEqual(suite.steps[0].expect.map((it) => it.path), ['data.orderId', 'data.total']);
  assert.doesNotMatch(JSON.stringify(suite), /<string>|<number>/);

  const refused = await desk.profile.attempt(['call', desk.mock, 'act', 'make:=true', '--yes']);
  assert.notEqual(refused.code, 0);
  assert.match(refused.stderr, /only the shape.*--with-results/);
  assert.match((await desk.profile.attempt(['call', desk.mock, 'act', 'bad:=true', '--yes'])).stdout, /No\./);
});

test('a replay compares only what it has', async () => {
  const desk = await openDesk();
  const cases = [
    [text('a'), text('a'), 'same'],
    [text('a'), text('b'), 'differs'],
    [text('a'.repeat(600_000)), text(`${'a'.repeat(599_999)}b`), 'not-compared'],
    [text({ access_token: word(), n: 1 }), text({ access_token: word(), n: 1 }), 'not-compared'],
    [text({ access_token: word(), n: 1 }), text({ access_token: word(), n: 2 }), 'differs'],
  ];
  for (const [index, [recorded]] of cases.entries()) await desk.act({ index }, recorded);
  await desk.bundle('--with-results');
  desk.stage.act = ({ id, params, send }) => send(rpc({ id, result: cases[params.arguments.index][1] }));
  assert.deepEqual((await desk.replay()).verdicts, cases.map((it) => it[2]));

  assert.match((await desk.profile.attempt(['call', desk.mock, 'act', 'index:=2', '--yes'])).stderr, /too large/);
  await desk.profile.expect(['call', desk.mock, 'act', 'index:=3', '--yes', '-v'], 0, /where the real server sent a secret/);
});

test("a setting's ordinary value is not masked, in an argument or in the mock's answer", async () => {
  const folder = '/srv/projects/customer-site';
  const desk = await openDesk('body', ['-H', `X-Root: ${folder}`, '--plain', 'X-Root']);
  const given = { path: `${folder}/index.html` };
  await desk.act(given, text(folder));
  await desk.bundle('s', '--with-results');
  const { verdicts, sent } = await desk.replay();
  assert.deepEqual([verdicts, sent], [['same'], [given]]);
  assert.deepEqual(await desk.profile.cli(['call', desk.mock, 'act', `path=${given.path}`, '--yes']), text(folder));
});

test('an argument that only the export masks is listed and asked for, and a write that lacks it is left out', async () => {
  const desk = await openDesk();
  const key = word();
  const calls = [{ note: `Use ${key} here`, n: 1 }, { rows: [{ id: 'a' }, { id: key }] }, { map: { [key]: 1 } }, { [key]: 1 }];
  for (const given of calls) await desk.act(given);
  await desk.profile.cli(['servers', 'add', 's', 's', '--replace', '-H', `X-Api-Key: ${key}`]);
  const bundle = await desk.bundle();
  assert.ok(!bundle.includes(key));
  assert.deepEqual(JSON.parse(bundle).calls.map((call) => call.secretFields), [['note'], ['rows[1].id'], ['map'], ['']]);

  const lacking = await desk.replay();
  assert.deepEqual([lacking.code, lacking.sent, lacking.verdicts], [3, [], calls.map(() => 'not-run')]);
  assert.match(lacking.stderr, /--var.*note, rows1.id, map, arguments/);
  const pasted = await desk.replay('--var', `note=Use ${MASK} here`);
  assert.deepEqual([pasted.code, pasted.sent], [3, []]);
  const values = [`note=${calls[0].note}`, `rows1.id=${key}`, `map:=${JSON.stringify(calls[2].map)}`, `arguments:=${JSON.stringify(calls[3])}`];
  const variables = values.flatMap((value) => ['--var', value]);
  assert.deepEqual((await desk.replay(...variables)).sent, calls);

  await desk.profile.expect(['bundle', 'suite', desk.ticket, '-o', desk.file('suite.json')], 0, /--var/);
  assert.ok(!fs.readFileSync(desk.file('suite.json'), 'utf8').includes(MASK));
  await desk.profile.cli(['test', 's', desk.file('suite.json'), '--yes', ...variables]);
  assert.deepEqual(desk.stage.seen.at(-1).params.arguments, calls[3]);
});

test('a mask that format 1 did not list is asked for, and one that was typed is sent', async () => {
  const desk = await openDesk();
  const given = { path: `${MASK}/index.html` };
  await desk.act(given);
  const bundle = JSON.parse(await desk.bundle('--with-results'));
  assert.deepEqual((await desk.replay()).sent, [given]);
  fs.writeFileSync(desk.ticket, JSON.stringify({ ...bundle, format: 1, results: undefined }));
  const { code, sent } = await desk.replay();
  assert.deepEqual([code, sent], [3, []]);
  fs.writeFileSync(desk.ticket, JSON.stringify({ ...bundle, format: 3 }));
  assert.match((await desk.replay()).stderr, /Update MCP Desk/);
});

test('the mock answers a repeated call in order, then as the last time, whatever its secret', async () => {
  const desk = await openDesk();
  desk.stage.schema = { type: 'object', properties: { phrase: { type: 'string', format: 'password' } } };
  for (const answer of ['first', 'second']) await desk.act({ a: 1, b: 2, phrase: word() }, text(answer));
  await desk.act({ a: 2 }, text('other'));
  await desk.bundle('--with-results');
  const step = (given, equals) => ({ tool: 'act', arguments: given, expect: [{ path: 'text', equals }] });
  const steps = [step({ a: 2 }, 'other'), ...['first', 'second', 'second'].map((answer) => step({ b: 2, a: 1, phrase: word() }, answer))];
  fs.writeFileSync(desk.file('suite.json'), JSON.stringify({ steps }));
  await desk.profile.cli(['test', desk.mock, desk.file('suite.json'), '--yes']);
});
