// An MCP server that takes only tokens from enterprise sign-in, with its authorization server and an identity
// provider. It also lists two skills, one of which has been changed behind its listing.
import { createHash } from 'node:crypto';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const skill = (name) => `---\nname: ${name}\ndescription: How to ${name} things.\n---\n# Steps\n\nTake care.\n`;
const entry = (name) => ({
  uri: `skill://${name}/SKILL.md`,
  frontmatter: { name, description: `How to ${name} things.` },
  resources: [{
    uri: `skill://${name}/SKILL.md`,
    size: skill(name).length,
    digest: `sha256:${createHash('sha256').update(skill(name)).digest('hex')}`,
  }],
});
const methods = {
  initialize: () => ({
    protocolVersion: '2025-11-25',
    capabilities: { tools: {}, resources: {}, extensions: { 'io.modelcontextprotocol/skills': {} } },
    serverInfo: { name: 'enterprise', version: '1' },
  }),
  'tools/list': () => ({ tools: [] }),
  'skills/list': () => ({ skills: [entry('mend'), entry('sort')] }),
  'resources/read': ({ uri }) => ({
    contents: [{ uri, mimeType: 'text/markdown', text: uri.includes('mend') ? skill('mend') : skill('sort').replace('care', 'cake') }],
  }),
};

function answer({ url, method, headers }, body, origin) {
  const form = Object.fromEntries(new URLSearchParams(body));
  const grant = (granted, token) => (granted ? [200, { access_token: token, token_type: 'Bearer' }] : [400, { error: 'invalid_grant' }]);
  if (url.startsWith('/.well-known/oauth-protected-resource')) return [200, { resource: `${origin}/mcp`, authorization_servers: [origin] }];
  if (url === '/.well-known/oauth-authorization-server') return [200, { issuer: origin, token_endpoint: `${origin}/token` }];
  if (url === '/provider/token') return grant(form.subject_token === 'the-id-token' && form.client_id === 'desk-at-provider', 'the-grant');
  if (url === '/token') return grant(form.assertion === 'the-grant', 'the-access-token');
  if (url === '/mcp' && headers.authorization !== 'Bearer the-access-token') return [401, {}];
  if (method !== 'POST') return [405, {}];
  const { id, method: name, params } = JSON.parse(body);
  if (id === undefined) return [202];
  return [200, { jsonrpc: '2.0', id, ...(methods[name] ? { result: methods[name](params) } : { error: { code: -32601, message: 'No such method' } }) }];
}

const http = createServer(async (request, response) => {
  const [status, body] = answer(request, await text(request), `http://${request.headers.host}`);
  response.writeHead(status, { 'Content-Type': 'application/json', ...(status === 401 && { 'WWW-Authenticate': 'Bearer' }) });
  response.end(JSON.stringify(body));
});
http.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${http.address().port}/mcp`));
