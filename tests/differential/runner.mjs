// Has the official SDK's client and mcpdesk-cli each connect to a fresh copy of a row's server, list its tools and
// call one. MCP Desk must get through, unless the row quotes the manual's reason why it does not.
//
// A table is an object of rows by name. Every member of a row is optional:
//
//   carrier    'http' (the default), 'sse' or 'stdio'
//   quirk      what the server does oddly; see odd-server.mjs
//   setup      (provider, server): puts a sign-in before the server, and may change it; see provider.mjs
//   login      further words for `mcpdesk-cli login`
//   sdkFails   the SDK does not get through. That is checked too, so that the table stays true.
//   fault      the id in docs/compatibility.md of the fault that MCP Desk names once, and that its doctor finds
//   quiet      the CLI names that fault only with -v
//   unseen     the doctor does not meet that fault, since it makes no call or sign-in
//   warns      a pattern for a warning that is no such fault. With neither, there must be no warning.
//   refused    { says, because }: a pattern for MCP Desk's error, and the sentence in docs/ with the reason, which is
//              needed where the SDK gets through. With `onOldQtOnly`, a build with a newer Qt may get through.
//
// Where the SDK gets through without a sign-in, it must also do so by way of `mcpdesk-cli proxy`.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { UnauthorizedError } from '@modelcontextprotocol/sdk/client/auth.js';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { memoryProvider } from '../interop/sdk-client.mjs';
import { Profile } from '../soak/programs.mjs';
import { OddServer } from './odd-server.mjs';
import { Provider } from './provider.mjs';

const DOCS = path.join(import.meta.dirname, '../../docs');
const MANUAL = fs.readdirSync(DOCS).filter((name) => name.endsWith('.md')).map((name) => fs.readFileSync(path.join(DOCS, name), 'utf8')).join('\n');
const PATIENCE_MS = 60_000;
// The SDK meets many faults with silence.
const SHORT_PATIENCE_MS = 1500;

function sentenceOf(fault) {
  const row = new RegExp(`^\\| \`${fault}\` \\| (.+?) \\|`, 'm').exec(MANUAL);
  assert.ok(row, `docs/compatibility.md lists no fault ${fault}`);
  return row[1];
}

// Yields what `visit` makes of a fresh server and profile.
async function onFreshServer(row, visit) {
  const profile = new Profile({ tokenFile: true });
  const server = await OddServer.open(row, profile.scratch);
  try {
    await row.setup?.(await Provider.guard(server), server);
    return await visit(server, profile);
  } finally {
    server.close();
  }
}

export async function withSdk(transport, work, timeout = PATIENCE_MS) {
  const client = new Client({ name: 'sdk-client', version: '1.0.0' });
  try {
    await client.connect(transport, { timeout });
    return await work(client);
  } finally {
    await client.close();
  }
}

async function useTool(transport, timeout) {
  const result = await withSdk(transport, async (client) => {
    assert.equal((await client.listTools({}, { timeout })).tools[0].name, 'note');
    return client.callTool({ name: 'note', arguments: { text: 'hello' } }, undefined, { timeout });
  }, timeout);
  assert.match(result.content[0].text, /noted.* hello/);
}

async function trySdk(server, timeout) {
  if (server.command) return useTool(new StdioClientTransport({ command: server.command[0], args: server.command.slice(1) }), timeout);
  const authProvider = server.provider && memoryProvider();
  const transport = () => new (server.carrier === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport)(new URL(server.url), { authProvider });
  try {
    return await useTool(transport(), timeout);
  } catch (error) {
    if (!(error instanceof UnauthorizedError && authProvider?.kept.code)) throw error;
    await transport().finishAuth(authProvider.kept.code);
    return useTool(transport(), timeout);
  }
}

// The SDK's way to `mcpdesk-cli proxy`. Its `printed` gathers the proxy's stderr.
export function throughProxy(profile, words, env) {
  const transport = new StdioClientTransport({
    command: path.join(profile.programs, 'mcpdesk-cli'), args: ['proxy', ...words], env: { ...profile.env, ...env }, stderr: 'pipe',
  });
  transport.printed = '';
  transport.stderr.on('data', (chunk) => (transport.printed += chunk));
  return transport;
}

// Yields what each command gave, up to the first that failed.
async function tryDesk(row, server, profile) {
  const login = server.provider && await profile.attempt(['login', server.address, ...row.login ?? []], { BROWSER: 'curl -sL' });
  if (login && login.code !== 0) return [login];
  return [login, await profile.attempt(['call', server.address, 'note', 'text=hello'])].filter(Boolean);
}

async function checkDesk(row, server, profile) {
  const runs = await tryDesk(row, server, profile);
  const { code, stdout, stderr } = runs.at(-1);
  if (row.refused && !(row.refused.onOldQtOnly && code === 0)) {
    assert.ok(code > 0, 'MCP Desk gets through, so the row should not say that it refuses');
    assert.match(stderr, row.refused.says);
    assert.ok(server.writes <= 1, 'the write was sent again');
    if (!row.refused.says.source.includes('URL')) assert.doesNotMatch(stderr, /Check (that )?the URL/);
    return;
  }
  assert.equal(code, 0, stderr);
  assert.match(stdout, /noted.* hello/);
  assert.equal(server.writes, 1);
  const printed = runs.map((run) => run.stderr).join('');
  if (row.quiet) {
    assert.equal(printed, '');
    runs.push(await profile.attempt(['tools', server.address, '-v']));
  }
  if (row.fault) assert.equal(Math.max(...runs.map((run) => run.stderr.split(sentenceOf(row.fault)).length - 1)), 1, `${row.fault} is not named once: ${printed}`);
  else if (row.warns) assert.match(printed, row.warns);
  else assert.doesNotMatch(printed, /^warning/im);
}

async function checkDoctor(row, server, profile) {
  const { code, stdout } = await profile.attempt(['doctor', server.address, '--json']);
  const found = JSON.parse(stdout).steps.flatMap((step) => step.findings).map((finding) => finding.id);
  assert.equal(found.filter((id) => id === row.fault).length, 1, `the doctor finds: ${found}`);
  assert.equal(code, 0, `the doctor fails a server that works: ${found}`);
}

async function checkRow(row) {
  const failure = await onFreshServer(row, (server) => trySdk(server, row.sdkFails ? SHORT_PATIENCE_MS : PATIENCE_MS)).then(() => undefined, (error) => error);
  assert.equal(Boolean(failure), Boolean(row.sdkFails), failure ? `the SDK fails: ${failure.message}` : 'the SDK gets through');
  if (row.refused && !failure) assert.ok(row.refused.because && MANUAL.includes(row.refused.because), 'the manual gives no reason for this refusal');
  await onFreshServer(row, (server, profile) => checkDesk(row, server, profile));
  if (row.fault && !row.unseen) await onFreshServer(row, (server, profile) => checkDoctor(row, server, profile));
  if (!failure && !row.refused && !row.setup) await onFreshServer(row, (server, profile) => useTool(throughProxy(profile, [server.address]), PATIENCE_MS));
}

export function compare(title, table) {
  describe(title, { concurrency: 6 }, () => {
    for (const [name, row] of Object.entries(table)) test(name, () => checkRow(row));
  });
}
