import assert from 'node:assert/strict';
import { test } from 'node:test';
import { judge } from './flatness.mjs';

const series = (change) => Array.from({ length: 60 }, (_, i) => ({ memoryKiB: 50_000, descriptors: 20, threads: 8, ...change(i) }));
const growing = (samples) => Object.entries(judge(samples)).filter(([, { flat }]) => !flat).map(([measure]) => measure);

test('a slow leak of each kind is found', () => {
  assert.deepEqual(growing(series((i) => ({ memoryKiB: 50_000 + 30 * i }))), ['memoryKiB']);
  assert.deepEqual(growing(series((i) => ({ descriptors: 20 + Math.floor(i / 30) }))), ['descriptors']);
  assert.deepEqual(growing(series((i) => ({ threads: 8 + Math.floor(i / 30) }))), ['threads']);
});

test('a passing peak is no leak', () => {
  assert.deepEqual(growing(series((i) => (i % 7 === 3 ? { memoryKiB: 90_000, descriptors: 30, threads: 12 } : {}))), []);
});

test('too few samples prove nothing', () => {
  assert.throws(() => judge(series(() => ({})).slice(0, 8)));
});
