// Has a release's programs make a profile, a bundle, a suite and a catalog, and keeps those as text in a folder.
// The folder 0.1.0 was made with the programs of commit 95dd9e1, and is never edited:
//
//   tests/harness/isolated node tests/released/make.mjs FOLDER_OF_PROGRAMS 0.1.0
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { World } from './world.mjs';

const [programs, release] = process.argv.slice(2);
const world = await World.open(programs);
const { profile, shop, keys } = world;
const made = (name) => path.join(profile.scratch, name);
const run = (words, code = 0) => profile.expect(words, code, /(?:)/);

async function useThePrograms() {
  await run(['servers', 'add', 'tasks', world.tasks.href]);
  for (const till of ['live', 'test']) {
    await run(['servers', 'add', till, shop.url, '-H', `X-Api-Key: ${keys[till]}`, '-H', 'X-Region: north', '--plain', 'X-Region']);
  }
  for (const till of ['prod', 'dev']) {
    await run(['servers', 'add', till, 'stdio:node shop.mjs', '--env', `SHOP_API_KEY=${keys[till]}`, '--env', 'DEBUG=1', '--timeout', '90']);
  }

  await run(['call', 'live', 'create_order', 'item=Tea for ${two}, größer', 'cents=450']);
  await run(['call', 'live', 'read_order', 'orderId=order-1']);
  await run(['call', 'live', 'read_order', 'orderId=none'], 1);
  await run(['call', 'live', 'unlock', 'door=back', 'phrase=open-sesame']);
  await run(['bundle', 'live', '-o', made('bundle.json'), '--note', 'An order is missing']);
  await run(['history', 'suite', '1', '2', '-o', made('suite.json')]);
  await run(['catalog', 'live', '-o', made('catalog.json')]);

  for (const till of Object.keys(keys)) await run(['call', till, 'till', '--save', `${till}-till`]);
  shop.dropsNext = true;
  await run(['call', 'test', 'refund', 'orderId=order-1'], 6);

  await profile.signIn('tasks');
  await run(['call', 'tasks', 'paperclip_search_tasks', 'query=lidar', '--save', 'lidar']);
  await world.control('faults', { name: 'drop-reply', on: true });
  await run(['call', 'tasks', 'paperclip_add_comment', 'taskId=956f9407-b634-5c52-bf96-a76510c83105', 'body=Any news?'], 6);
}

const withPlaceholders = (text, values) => Object.entries(values).reduce((rest, [name, value]) => rest.replaceAll(value, `{{${name}}}`), text);

// A blob is written as bytes('...'), with %XX for each byte that is not plain text.
function sqlOf(value) {
  if (typeof value === 'string') return `'${withPlaceholders(value, world.ports).replaceAll("'", "''")}'`;
  if (!(value instanceof Uint8Array)) return String(value);
  const escaped = (byte) => `%${byte.charCodeAt(0).toString(16).padStart(2, '0')}`;
  return `bytes('${withPlaceholders(Buffer.from(value).toString('latin1').replace(/[^ -~]|[%']/g, escaped), world.ports)}')`;
}

function dump(file) {
  const database = new DatabaseSync(file, { readBigInts: true });
  const all = (query) => database.prepare(query).all();
  const parts = all('SELECT type, name, sql FROM sqlite_schema WHERE sql NOT NULL');
  const rowsOf = (table) => all(`SELECT * FROM ${table}`).map((row) => `INSERT INTO ${table} VALUES(${Object.values(row).map(sqlOf).join(', ')})`);
  const own = parts.filter(({ name }) => name !== 'sqlite_sequence');
  return [
    ...['journal_mode', 'user_version'].map((name) => `PRAGMA ${name} = ${all(`PRAGMA ${name}`)[0][name]}`),
    ...own.map(({ sql }) => sql),
    ...own.filter(({ type }) => type === 'table').flatMap(({ name }) => rowsOf(name)),
    'DELETE FROM sqlite_sequence',
    ...rowsOf('sqlite_sequence'),
  ].map((statement) => `${statement};\n`).join('');
}

function keep(name, text) {
  assert.ok(!text.includes(profile.scratch) && !text.includes(import.meta.dirname), `${name} holds a path of this machine.`);
  fs.mkdirSync(path.dirname(path.join(release, name)), { recursive: true });
  fs.writeFileSync(path.join(release, name), text);
}

await useThePrograms();

const tokens = JSON.parse(fs.readFileSync(profile.tokenFile));
const { current } = JSON.parse(Object.entries(tokens).find(([entry]) => entry.includes('/grant-'))[1]);
const values = world.values({ ...current, clientId: current.client.id });
const inProfile = fs.readdirSync(profile.home, { recursive: true }).map((name) => `profile/${name}`);
for (const name of [...inProfile, 'tokens.json', 'bundle.json', 'suite.json', 'catalog.json']) {
  if (fs.statSync(made(name)).isDirectory() || name.includes('history.sqlite')) continue;
  keep(withPlaceholders(name, values), withPlaceholders(fs.readFileSync(made(name), 'utf8'), values));
}
// The client's id is public, but looks like a key. A stored exchange must keep its length.
keep('history.sql', dump(made('profile/history.sqlite')).replaceAll(values.clientId, 'x'.repeat(values.clientId.length)));
process.exit();
