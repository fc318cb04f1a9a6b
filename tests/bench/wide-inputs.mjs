// Fills the history of a profile, without the hours that so many real calls would take.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { record, word } from './wide-data.mjs';

// Only the oldest call has this in its result, so a search for it reads them all.
export const RARE_TEXT = 'xylophone';

// Runs `tool` once at `server`, and copies that call until there are `calls`, each with `records` in its result.
export function seedHistory(cli, env, { server, tool, calls, records }) {
  execFileSync(cli, ['call', server, tool], { env, stdio: 'pipe' });
  const database = new DatabaseSync(path.join(env.MCPDESK_HOME, 'history.sqlite'));
  const { id, ...first } = database.prepare('SELECT * FROM calls').get();
  const columns = Object.keys(first);
  const insert = database.prepare(`INSERT INTO calls(${columns}) VALUES(${columns.map((name) => `:${name}`)})`);
  database.exec(`BEGIN; DELETE FROM calls WHERE id = ${id}`);
  for (let index = 0; index < calls; index++) {
    const orders = Array.from({ length: records }, (_, place) => record(index * records + place));
    const result = JSON.stringify({ content: [], structuredContent: { shelf: index === 0 ? RARE_TEXT : word(index), orders } });
    const call = { started: first.started - 1000 * (calls - index), arguments: JSON.stringify({ customer: word(index) }), result };
    insert.run({ ...first, ...call, result_size: Buffer.byteLength(result) });
  }
  database.exec('COMMIT');
  database.close();
}
