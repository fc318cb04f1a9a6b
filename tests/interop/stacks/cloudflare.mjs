// Cloudflare's workers-oauth-provider in the Workers runtime, under miniflare. See ledger.mjs.
//
//   SPLIT=1  separate authorization and resource servers, with a second resource at /other/mcp
import { join } from 'node:path';
import { convertV4MiniflareOptions, Miniflare } from 'miniflare';
import { answerStatelessly, toolServer } from './tools.mjs';

const MODULES = ['cloudflare-worker.mjs', 'ledger.mjs', 'node_modules/@cloudflare/workers-oauth-provider/dist/oauth-provider.js'];
process.env.MINIFLARE_WORKERD_PATH = join(import.meta.dirname, 'workerd');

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
  modules: MODULES.map((file) => ({ type: 'ESModule', path: join(import.meta.dirname, file) })),
  kvNamespaces: ['OAUTH_KV'],
  bindings: { SPLIT: Boolean(process.env.SPLIT) },
  // The SDK would need a bundler to run inside the Worker.
  serviceBindings: { TOOLS: (request) => answerStatelessly(toolServer('cloudflare'), request) },
}));
console.log(new URL('/mcp', await miniflare.ready).href);
