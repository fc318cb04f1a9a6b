// Has Chromium talk to a small server of this script's own, and writes its HAR to the file that is the argument.
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const server = createServer((req, res) => {
  if (req.url === '/mcp') {
    res.writeHead(200, { 'content-type': 'text/event-stream' });
    res.end(`id: 7\ndata: {"jsonrpc":"2.0","id":1,"result":{"big":9007199254740993,"echo":"${req.headers.authorization.slice(7)} ${req.headers.cookie}"}}\n\n`);
  } else if (req.url === '/token') {
    res.writeHead(200, { 'content-type': 'application/json' }).end('{"access_token":"planted-access-token"}');
  } else if (req.url === '/bytes') {
    res.writeHead(200, { 'content-type': 'application/octet-stream' }).end(Buffer.from([0, 255, 254]));
  } else if (req.url === '/dropped') {
    res.destroy();
  } else {
    res.writeHead(200, { 'content-type': 'text/html', 'set-cookie': 'sid=planted-cookie-value; Path=/' }).end('<title>Test</title>');
  }
}).listen(0, '127.0.0.1');
await once(server, 'listening');

const executablePath = process.env.PATH.split(delimiter).map((folder) => join(folder, 'chromium')).find((file) => existsSync(file));
const browser = await chromium.launch({ executablePath, args: ['--disable-background-networking'] });
const context = await browser.newContext({ recordHar: { path: process.argv[2] } });
const page = await context.newPage();
await page.goto(`http://127.0.0.1:${server.address().port}/`);
await page.evaluate(async () => {
  const send = async (...request) => (await fetch(...request)).arrayBuffer();
  await send('/token', { method: 'POST', body: new URLSearchParams({ grant_type: 'authorization_code', code_verifier: 'planted-verifier' }) });
  await send('/mcp', {
    method: 'POST',
    headers: { 'content-type': 'application/json', authorization: 'Bearer planted-access-token' },
    body: '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"grüß"}}',
  });
  await send('/bytes');
  await send('/dropped').catch(() => {});
});
await context.close();
await browser.close();
server.close();
