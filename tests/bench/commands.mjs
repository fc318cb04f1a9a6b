// Times whole command-line processes: ours, the MCP Inspector's and mcporter.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { freshEnvironment, local, peerNode } from './processes.mjs';

const pairs = (args) => Object.entries(args).map(([name, value]) => `${name}=${value}`);
const inspector = (url, ...rest) => [peerNode, local('node_modules/.bin/mcp-inspector'), '--cli', url, '--format', 'json', ...rest];
const mcporter = (verb, url, ...rest) => [peerNode, local('node_modules/.bin/mcporter'), verb, '--http-url', url, '--allow-http', ...rest];

export const listing = (program, url) => ({
  'MCP Desk': [program, 'tools', url, '--json'],
  Inspector: inspector(url, '--method', 'tools/list'),
  mcporter: mcporter('list', url, '--json'),
});

export const calling = (program, url, tool, args) => ({
  'MCP Desk': [program, 'call', url, tool, ...pairs(args), '--json'],
  Inspector: inspector(url, '--method', 'tools/call', '--tool-name', tool, '--tool-arg', ...pairs(args)),
  mcporter: mcporter('call', url, '--tool', tool, '--args', JSON.stringify(args), '--output', 'json'),
});

// Gives a function that runs the command once, in a home that lasts, and refuses a time for the wrong output.
export function timer([command, ...args], isRight) {
  const env = { ...freshEnvironment(), MCP_INSPECTOR_SECRET_STORE: 'memory' };
  const file = path.join(env.HOME, 'output');
  return () => {
    const output = fs.openSync(file, 'w');
    const begin = performance.now();
    const { status, stderr, error } = spawnSync(command, args, { cwd: env.HOME, env, stdio: ['ignore', output, 'pipe'] });
    const ms = performance.now() - begin;
    fs.closeSync(output);
    if (status !== 0 || !isRight(fs.readFileSync(file, 'utf8'))) {
      throw new Error(`${[command, ...args].join(' ')} gave exit ${status} or the wrong output\n${error ?? stderr}`);
    }
    return { ms };
  };
}
