// No include runs upward. The linker cannot see that of a header which declares only types.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

const ROOT = path.join(import.meta.dirname, '../..');
const read = (file) => fs.readFileSync(path.join(ROOT, file), 'utf8');
const foldersIn = (file, parent) => /foreach\(folder ([^)]+)\)/.exec(read(file))[1].split(/\s+/).map((name) => `${parent}/${name}`);
const LAYERS = [...foldersIn('CMakeLists.txt', 'app'), ...foldersIn('ui/CMakeLists.txt', 'ui')];

for (const [height, layer] of LAYERS.entries()) {
  test(layer, () => {
    const files = fs.readdirSync(path.join(ROOT, layer), { recursive: true }).filter((name) => /\.(h|cpp)$/.test(name));
    const includes = files.flatMap((name) => [...read(`${layer}/${name}`).matchAll(/#include "(\w+\/\w+)\//g)].map(([, folder]) => ({ name, folder })));
    assert.ok(includes.length > 0);
    assert.deepEqual(includes.filter(({ folder }) => !LAYERS.slice(0, height + 1).includes(folder)), []);
  });
}
