// Starts, watches and ends the processes of a benchmark. Linux only.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const LIMIT_MS = 120_000;
// Memory is read, and stalls are watched, until this long after the outcome is on screen.
export const SETTLE_MS = 1000;
// A stall is the longest gap between the answers of a UI thread that is asked this often.
export const PROBE_MS = 4;

export const local = (name) => fileURLToPath(new URL(name, import.meta.url));
export const peerNode = local('node_modules/.bin/node');

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'mcpdesk-bench-'));
const children = new Set();
process.on('exit', () => {
  for (const child of children) child.kill('SIGTERM');
  fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  process.on(signal, () => process.exit(128 + os.constants.signals[signal]));
}

// An environment with an empty home, so that no program finds the user's own servers or keychain.
export function freshEnvironment() {
  const home = fs.mkdtempSync(path.join(scratch, 'home-'));
  return { PATH: process.env.PATH, LANG: 'C.UTF-8', HOME: home, XDG_RUNTIME_DIR: home, TMPDIR: scratch };
}

export function limited(what, promise) {
  const late = new Promise((_, reject) => setTimeout(reject, LIMIT_MS, new Error(`${what} took too long`)).unref());
  return Promise.race([promise, late]);
}

// The child's `failed` promise rejects, with its stderr, when it ends.
export function launch(command, args, options) {
  const child = spawn(command, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
  children.add(child);
  let stderr = '';
  child.stderr.on('data', (chunk) => (stderr += chunk));
  child.failed = new Promise((_, reject) => {
    child.on('error', reject).on('close', (code, signal) => reject(new Error(`${command} ended early (${signal ?? code})\n${stderr}`)));
  });
  child.failed.catch(() => {});
  return child;
}

// The first text on the child's stdout that matches.
export function announcement(child, pattern) {
  const announced = new Promise((resolve) => {
    createInterface({ input: child.stdout }).on('line', (line) => {
      const match = pattern.exec(line);
      if (match) resolve(match[0]);
    });
  });
  return limited(child.spawnfile, Promise.race([announced, child.failed]));
}

export async function stop(child, signal = 'SIGKILL') {
  children.delete(child);
  if (child.kill(signal)) await once(child, 'exit');
}

function readProc(pid, file) {
  try {
    return fs.readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return ''; // The process has ended.
  }
}

// The PSS of a child and its descendants, in MiB. Chromium's crash handlers leave the tree, so any process with
// `home` in its arguments counts too.
export function memory(child, home) {
  const pids = fs.readdirSync('/proc').map(Number).filter(Boolean);
  const parent = new Map(pids.map((pid) => [pid, Number(/^PPid:\s+(\d+)/m.exec(readProc(pid, 'status'))?.[1])]));
  const tree = (root) => [root, ...pids.filter((pid) => parent.get(pid) === root).flatMap(tree)];
  const roots = [child.pid, ...pids.filter((pid) => readProc(pid, 'cmdline').includes(home))];
  const pss = (pid) => Number(/^Pss:\s+(\d+)/m.exec(readProc(pid, 'smaps_rollup'))?.[1] ?? 0);
  return [...new Set(roots.flatMap(tree))].reduce((sum, pid) => sum + pss(pid), 0) / 1024;
}

// How long the threads of a child have run so far, and how often.
export function activity({ pid }) {
  const threads = fs.readdirSync(`/proc/${pid}/task`).map((id) => readProc(pid, `task/${id}/schedstat`).split(' ').map(Number));
  const total = (column) => threads.reduce((sum, numbers) => sum + (numbers[column] ?? 0), 0);
  return { cpuMs: total(0) / 1e6, wakings: total(2) };
}
