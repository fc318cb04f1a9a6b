// Authorization servers that do odd things. runner.mjs says what a row means.
import { compare } from './runner.mjs';

const OPENID = { jwks_uri: 'http://127.0.0.1:1/keys', subject_types_supported: ['public'], id_token_signing_alg_values_supported: ['RS256'] };
const ASKS_FIRST = { says: /--accept-provider/, because: 'MCP Desk asks whether you trust a provider' };
const SECRET = 'made-up';

const plain = () => {};
const metadata = (changes) => (provider) => Object.assign(provider.metadata, changes(provider));
const resource = (changes) => (provider, server) => Object.assign(provider.resource, changes(provider, server));
const at = (route, quirk) => (x) => x.url.pathname === route && quirk(x, x.server.provider);
const tokens = (changes) => at('/token', (x, provider) => x.reply(200, { ...provider.redeem(x), ...changes }));
const refusal = (x, error, description, status = 400) => x.reply(status, { error, error_description: description });
const registrationRefused = (when, ...how) => at('/register', (x) => when(x.message) && refusal(x, ...how));
const callback = (change) => at('/authorize', (x, provider) => {
  const url = provider.approve(x);
  change(url.searchParams, x);
  return x.reply(302, '', { location: url.href });
});
const sentBack = (when, error) => callback((answer, x) => when(x.query) && answer.set('error', error));

// A server of revision 2025-03-26: it has no resource metadata, and its own origin serves the provider's routes.
const ownIssuer = (more = plain) => (provider, server) => {
  provider.metadata = JSON.parse(JSON.stringify(provider.metadata).replaceAll(provider.origin, server.origin));
  provider.challenge = { 'www-authenticate': 'Bearer' };
  provider.resourcePath = undefined;
  server.guard = ((guard) => (x) => (x.url.pathname === '/mcp' ? guard(x) : provider.serve(x)))(server.guard);
  more(provider, server);
};

// It issues a secret, and takes only the token requests that `proves` the client.
const confidential = (methods, proves, registered = {}) => ({
  setup: metadata(() => ({ token_endpoint_auth_methods_supported: methods })),
  quirk: (x) => at('/register', () => x.reply(201, { ...x.message, client_id: 'app', client_secret: SECRET, ...registered }))(x)
    || at('/token', () => !proves(x) && refusal(x, 'invalid_client', 'Who is this?', 401))(x),
});
const inHeader = (x) => x.headers.authorization === `Basic ${btoa(`app:${SECRET}`)}`;
const inBody = (x) => x.form.get('client_secret') === SECRET;

compare('finding the issuer', {
  'a plain provider': { setup: plain },
  'metadata at the OpenID address only': {
    setup: (provider) => {
      provider.metadataPath = '/.well-known/openid-configuration';
      Object.assign(provider.metadata, OPENID);
    },
  },
  'a 401 with no challenge': { setup: (provider) => (provider.challenge = {}) },
  'a pointer that is not quoted': { setup: (provider, server) => (provider.challenge = { 'www-authenticate': `Bearer error=invalid_token, resource_metadata=${server.origin}${provider.resourcePath}` }) },
  'a renamed challenge': {
    setup: (provider, server) => {
      provider.resourcePath = '/prod/about';
      provider.challenge = { 'x-amzn-remapped-www-authenticate': `Bearer resource_metadata="${server.origin}/prod/about"` };
    },
    sdkFails: true, fault: 'challenge-renamed',
  },
  'a handshake that anyone may make': { setup: plain, quirk: (x) => ['initialize', 'ping'].includes(x.rpc) && x.send(x.answer()) },
  'a resource that is the bare origin, with a slash': { setup: resource((_, server) => ({ resource: `${server.origin}/` })) },
  'a resource on another origin': {
    setup: resource((provider) => ({ resource: `${provider.origin}/mcp` })), sdkFails: true, refused: { says: /is about the resource/ },
  },
  'a server that is its own issuer': { setup: ownIssuer(), fault: 'no-resource-metadata' },
  'the same, with no metadata at all': { setup: ownIssuer((provider) => (provider.metadataPath = undefined)), fault: 'no-resource-metadata', unseen: true },
  'the same, with a pointer that leads nowhere': {
    setup: ownIssuer((provider, server) => (provider.challenge = { 'www-authenticate': `Bearer resource_metadata="${server.origin}/gone"` })),
    fault: 'no-resource-metadata', unseen: true,
  },
  'the same, refusing a resource parameter': { setup: ownIssuer(), quirk: sentBack((query) => query.has('resource'), 'invalid_target'), fault: 'no-resource-metadata' },
  'the same, behind a site that answers every address with a page': {
    setup: ownIssuer(),
    quirk: (x) => x.url.pathname.includes('protected-resource') && x.reply(200, '<html>', { 'content-type': 'text/html' }),
    fault: 'no-resource-metadata',
  },
  'an issuer that is listed with a slash': { setup: resource(({ origin }) => ({ authorization_servers: [`${origin}/`] })), fault: 'issuer-slash' },
  'an issuer that calls itself with a slash': { setup: metadata(({ origin }) => ({ issuer: `${origin}/` })), fault: 'issuer-slash' },
  'a placeholder for the tenant': {
    setup: (provider) => {
      provider.resource.authorization_servers = [`${provider.origin}/common/v2.0`];
      provider.metadataPath = '/common/v2.0/.well-known/openid-configuration';
      Object.assign(provider.metadata, OPENID, { issuer: `${provider.origin}/{tenantid}/v2.0` });
    },
    fault: 'issuer-template',
  },
  'metadata under the issuer\'s path': {
    setup: (provider) => {
      provider.resource.authorization_servers = [provider.metadata.issuer += '/auth'];
      provider.metadataPath = `/auth${provider.metadataPath}`;
    },
    fault: 'metadata-misplaced',
  },
  'an issuer of another name': { setup: metadata(() => ({ issuer: 'https://other.test' })), refused: ASKS_FIRST },
  'the same, accepted': { setup: metadata(() => ({ issuer: 'https://other.test' })), login: ['--accept-provider'], fault: 'issuer-mismatch', unseen: true },
  'an issuer with no metadata': { setup: (provider) => (provider.metadataPath = undefined), refused: ASKS_FIRST },
  'that issuer, accepted': { setup: (provider) => (provider.metadataPath = undefined), login: ['--accept-provider'], fault: 'metadata-missing', unseen: true },
  'PKCE that is not advertised': { setup: metadata(() => ({ code_challenge_methods_supported: undefined })), refused: ASKS_FIRST },
  'that PKCE, accepted': { setup: metadata(() => ({ code_challenge_methods_supported: undefined })), login: ['--accept-provider'], fault: 'no-s256', unseen: true },
  'only plain PKCE': {
    setup: metadata(() => ({ code_challenge_methods_supported: ['plain'] })), login: ['--accept-provider'], sdkFails: true, refused: { says: /without S256/ },
  },
  'metadata that is labelled as text': { setup: plain, quirk: at('/.well-known/oauth-authorization-server', (x, provider) => x.reply(200, JSON.stringify(provider.metadata))) },
});

compare('registering', {
  'a reply with nothing but what is required': { setup: plain, quirk: at('/register', (x) => x.reply(200, { client_id: 'app', redirect_uris: x.message.redirect_uris })) },
  'a reply with empty members': { setup: plain, quirk: at('/register', (x) => x.reply(201, { ...x.message, client_id: 'app', client_secret: '', scope: '', client_secret_expires_at: 0 })) },
  'endpoints that redirect to their own slash': {
    setup: metadata(({ origin }) => ({ registration_endpoint: `${origin}/register/`, token_endpoint: `${origin}/token/` })),
    quirk: (x) => x.url.pathname.endsWith('/') && x.reply(307, '', { location: x.url.pathname.slice(0, -1) }),
  },
  'an unknown member refused': {
    setup: plain, quirk: registrationRefused((asked) => asked.application_type, 'invalid_client_metadata', 'Unknown field application_type'),
    sdkFails: true, fault: 'registration-member-refused', unseen: true,
  },
  'a callback refused on 127.0.0.1': {
    setup: plain, quirk: registrationRefused((asked) => asked.redirect_uris[0].includes('127.0.0.1'), 'invalid_redirect_uri'),
    sdkFails: true, fault: 'loopback-ip-refused', unseen: true,
  },
  'an advertised scope refused': {
    setup: resource(() => ({ scopes_supported: ['notes', 'admin'] })),
    quirk: registrationRefused((asked) => asked.scope?.includes('admin'), 'invalid_scope', 'cannot request scope admin'),
    sdkFails: true, fault: 'scope-closed', unseen: true,
  },
  'no registration': { setup: metadata(() => ({ registration_endpoint: undefined })), sdkFails: true, refused: { says: /--client-id/ } },
  'a secret that must go in the body': confidential(['client_secret_post'], inBody, { token_endpoint_auth_method: 'client_secret_post' }),
  'a secret that must go in the header': confidential(['client_secret_basic'], inHeader, { token_endpoint_auth_method: 'client_secret_basic' }),
  'a secret whose method nobody names': confidential(undefined, inHeader, { token_endpoint_auth_method: undefined }),
  'a secret that is demanded of a public client': {
    ...confidential(['client_secret_post'], inBody, { token_endpoint_auth_method: 'none' }), fault: 'client-auth-refused', unseen: true,
  },
  'a secret that is refused of a public client': {
    ...confidential(['none', 'client_secret_basic'], (x) => !inHeader(x) && !inBody(x), { token_endpoint_auth_method: undefined }),
    sdkFails: true, fault: 'client-auth-refused', unseen: true,
  },
  'a secret that is neither named nor wanted': confidential(['none'], (x) => !inHeader(x) && !inBody(x), { token_endpoint_auth_method: undefined }),
});

compare('authorizing', {
  'a page whose address has a query': { setup: metadata(({ origin }) => ({ authorization_endpoint: `${origin}/authorize?p=b2c&response_type=code` })), quirk: sentBack((query) => query.getAll('response_type').length > 1 || !query.has('p'), 'invalid_request') },
  'offline_access that is listed and refused': {
    setup: (provider) => {
      provider.resource.scopes_supported = ['notes'];
      provider.metadata.scopes_supported = ['notes', 'offline_access'];
    },
    quirk: sentBack((query) => query.get('scope').includes('offline_access'), 'invalid_scope'), fault: 'scope-closed', unseen: true,
  },
  'a callback with no state': {
    setup: plain, quirk: callback((answer) => answer.delete('state')), login: ['--timeout', '1'],
    refused: { says: /without its state/, because: 'The answer may come from someone else.' },
  },
  'a callback with another iss': {
    setup: plain, quirk: callback((answer) => answer.set('iss', 'https://other.test')), login: ['--timeout', '1'],
    refused: { says: /iss/, because: 'The answer may come from someone else.' },
  },
  'a token type in lower case, and no refresh token': { setup: plain, quirk: tokens({ token_type: 'bearer', refresh_token: undefined }) },
  'a token type of its own': { setup: plain, quirk: tokens({ token_type: 'user' }) },
  'a lifetime as a string': { setup: plain, quirk: tokens({ expires_in: '3600' }) },
  'a lifetime of zero': { setup: plain, quirk: tokens({ expires_in: 0 }) },
  'null members in the tokens': { setup: plain, quirk: tokens({ scope: null, refresh_token: null, error: null }), sdkFails: true },
  'scopes with commas': { setup: plain, quirk: tokens({ scope: 'a,b' }), fault: 'scope-not-spaced', unseen: true },
  'tokens as a form': {
    setup: plain, quirk: at('/token', (x, provider) => x.reply(200, String(new URLSearchParams(provider.redeem(x))))),
    sdkFails: true, fault: 'token-not-json', unseen: true,
  },
});
