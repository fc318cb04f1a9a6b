// Times whole command-line processes: ours, the MCP Inspector's and mcporter.
import { execFileSync } from 'node:child_process';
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

const quoted = (word) => `'${word.replaceAll("'", `'\\''`)}'`;

// Gives a function that runs the command once, in a home that lasts, and refuses a time for the wrong output.
// hyperfine holds the clock, since Node.js takes 2 ms to fork.
export function timer(command, isRight) {
  const env = { ...freshEnvironment(), MCP_INSPECTOR_SECRET_STORE: 'memory' };
  const [output, report] = ['output', 'report'].map((name) => path.join(env.HOME, name));
  const line = command.map(quoted).join(' ');
  return () => {
    execFileSync('hyperfine', ['--shell=none', '--runs=1', '--output', output, '--export-json', report, line], { cwd: env.HOME, env, stdio: 'pipe' });
    if (!isRight(fs.readFileSync(output, 'utf8'))) throw new Error(`${line} gave the wrong output`);
    return { ms: JSON.parse(fs.readFileSync(report, 'utf8')).results[0].mean * 1000 };
  };
}
