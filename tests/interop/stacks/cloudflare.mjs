// Cloudflare's workers-oauth-provider in the Workers runtime, under miniflare. See ledger.mjs.
//
//   LIBRARY  the package to run, if not the current release
//   SPLIT=1  separate authorization and resource servers, with a second resource at /other/mcp
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { convertV4MiniflareOptions, Miniflare } from 'miniflare';
import { answerStatelessly, toolServer } from './tools.mjs';

const local = (name) => join(import.meta.dirname, name);
const library = process.env.LIBRARY ?? '@cloudflare/workers-oauth-provider';
process.env.MINIFLARE_WORKERD_PATH = local('workerd');

const miniflare = new Miniflare(convertV4MiniflareOptions({
  host: '127.0.0.1',
  port: 0,
  // Nothing may leave this machine.
  cf: false,
  telemetry: { enabled: false },
  outboundService: () => new Response('This Worker makes no outbound requests.', { status: 502 }),
  handleStructuredLogs: ({ message }) => console.error(message),
  compatibilityDate: '2026-12-01',
  modulesRoot: import.meta.dirname,
  modules: [
    { type: 'ESModule', path: local('cloudflare-worker.mjs') },
    { type: 'ESModule', path: local('ledger.mjs') },
    { type: 'ESModule', path: local('library.js'), contents: readFileSync(new URL(import.meta.resolve(library)), 'utf8') },
  ],
  kvNamespaces: ['OAUTH_KV'],
  bindings: { SPLIT: Boolean(process.env.SPLIT) },
  // The SDK would need a bundler to run inside the Worker.
  serviceBindings: { TOOLS: (request) => answerStatelessly(toolServer('cloudflare'), request) },
}));
console.log(new URL('/mcp', await miniflare.ready).href);
