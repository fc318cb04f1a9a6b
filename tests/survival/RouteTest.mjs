// The CLI's flags for proxies, certificates and client credentials, and a key in a server's path.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import path from 'node:path';
import { test } from 'node:test';
import { announcement, launch } from '../bench/processes.mjs';
import { Ledger } from '../soak/ledger.mjs';
import { Profile } from '../soak/programs.mjs';
import { Stage } from './stage.mjs';

function certificate(profile, name) {
  const [cert, key] = ['pem', 'key'].map((ending) => path.join(profile.scratch, `${name}.${ending}`));
  execFileSync('openssl', ['req', '-x509', '-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-subj', `/CN=${name}`,
    '-addext', 'subjectAltName=IP:127.0.0.1', '-keyout', key, '-out', cert], { stdio: 'ignore' });
  return { cert, key };
}

async function openSecured(profile, own, client) {
  const tls = { cert: fs.readFileSync(own.cert), key: fs.readFileSync(own.key), ca: client && fs.readFileSync(client.cert), requestCert: Boolean(client) };
  const stage = await Stage.open('body', profile, (serve) => https.createServer(tls, serve));
  return stage.address.replace('http:', 'https:');
}

async function listening(server) {
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `127.0.0.1:${server.address().port}`;
}

const splice = (socket, port) => socket.on('error', () => {}).pipe(net.connect(port, '127.0.0.1').on('error', () => {})).pipe(socket);

test('--ca, --cert and --key, also when saved', async () => {
  const profile = new Profile();
  const [own, client] = ['server', 'client'].map((name) => certificate(profile, name));
  const url = await openSecured(profile, own, client);
  await profile.expect(['tools', url], 5, /certificate of .* is not valid/);
  await profile.expect(['tools', url, '--ca', own.cert], 5, /client certificate|closed the connection/);
  await profile.expect(['tools', url, '--ca', own.cert, '--cert', client.cert, '--key', own.key], 2, /does not belong/);
  await profile.cli(['servers', 'add', 'secure', url, '--ca', own.cert, '--cert', client.cert, '--key', client.key]);
  assert.equal((await profile.cli(['call', 'secure', 'ping'])).content[0].text, 'pong');
});

test('--proxy with a password, for http and https', async () => {
  const profile = new Profile();
  const own = certificate(profile, 'server');
  const passed = new Set();
  const admits = ({ headers, method }) => headers['proxy-authorization'] === `Basic ${btoa('dana:open sesame')}` && passed.add(method);
  const proxy = await listening(http.createServer((request, response) => {
    if (!admits(request)) return response.writeHead(407, { 'proxy-authenticate': 'Basic realm="p"' }).end();
    return request.pipe(http.request(request.url, { method: request.method, headers: request.headers },
      (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers))));
  }).on('connect', (request, socket) => {
    if (!admits(request)) return socket.end('HTTP/1.1 407 No\r\nproxy-authenticate: Basic realm="p"\r\nconnection: close\r\n\r\n');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    return splice(socket, request.url.split(':')[1]);
  }));
  for (const url of [(await Stage.open('body', profile)).address, await openSecured(profile, own)]) {
    await profile.cli(['call', url, 'act', '--ca', own.cert, '--proxy', `http://dana:open%20sesame@${proxy}`]);
    await profile.expect(['tools', url, '--ca', own.cert, '--proxy', `http://dana:wrong@${proxy}`], 5, /proxy's address and password/);
  }
  assert.deepEqual([...passed], ['POST', 'CONNECT']);
  assert.doesNotMatch(JSON.stringify(await profile.cli(['traffic'])), /sesame/);
});

test('--proxy with socks5', async () => {
  const profile = new Profile();
  let tunnels = 0;
  const proxy = await listening(net.createServer(async (socket) => {
    await once(socket, 'data');
    socket.write(Buffer.from([5, 0]));
    const [request] = await once(socket, 'data');
    socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
    tunnels++;
    splice(socket, request.readUInt16BE(request.length - 2));
  }));
  await profile.cli(['call', (await Stage.open('body', profile)).address, 'act', '--proxy', `socks5://${proxy}`]);
  assert.ok(tunnels > 0);
});

test('--client-credentials with a secret or a key, on oidc-provider', async () => {
  const { key } = certificate(new Profile(), 'client');
  const script = path.join(import.meta.dirname, '../interop/oidc-mcp.mjs');
  const url = await announcement(launch(process.execPath, [script], { env: { CLIENT_KEY_FILE: key } }), /^http\S+/);
  const call = (id, ...rest) => ['call', url, 'echo', 'text=hello', '--client-credentials', '--client-id', id, ...rest];
  await new Profile().cli(call('with-secret', '--client-secret', 'practice secret+'));
  await new Profile().cli(call('with-secret'), { MCPDESK_CLIENT_SECRET: 'practice secret+' });
  await new Profile().cli(call('with-key', '--client-key', key));
  await new Profile().expect(call('with-secret', '--client-secret', 'a wrong one'), 4, /invalid_client/);
});

test('a key in the path reaches no file and no export', async () => {
  const profile = new Profile();
  const key = btoa('7d0c6f1e-52aa-4b0e-9a53-1f6c2e8d4b70:practice');
  const paths = new Set();
  const stage = await Stage.open('body', profile, (serve) => http.createServer(serve).on('request', ({ url }) => paths.add(url)));
  const url = `${stage.address}/s/${key}/mcp`;
  const commands = [['call', url, 'act', '--verbose'], ['servers', 'add', 'keyed', url], ['call', 'keyed', 'act'], ['servers', 'list'], ['servers', 'export'],
    ['history', '--json'], ['traffic', '--json'], ['bundle', '-o', path.join(profile.home, 'bundle.json')]];
  for (const command of commands) {
    const { code, stdout, stderr } = await profile.attempt(command);
    assert.ok(code === 0 && !`${stdout}${stderr}`.includes(key.slice(0, 40)), `${command[0]}: ${stdout}${stderr}`);
  }
  assert.deepEqual([...paths], [new URL(url).pathname]);
  for (const file of fs.readdirSync(profile.home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())) {
    const bytes = fs.readFileSync(path.join(file.parentPath, file.name));
    assert.ok(!bytes.includes(key.slice(0, 40)) && !bytes.includes(key.slice(0, 40), 0, 'utf16le'), file.name);
  }
});

test('a server with a key in its address is listed as signed in, and its lookalike is not', async () => {
  const profile = new Profile();
  const { url } = await new Ledger().listen();
  for (const name of ['first', 'second']) await profile.cli(['servers', 'add', name, `${url}?api_key=key-of-the-${name}`]);
  await profile.signIn('first');
  const { stdout } = await profile.attempt(['servers', 'list']);
  assert.deepEqual(stdout.match(/^\w+(?=.*signed in)/gm), ['first']);
});
