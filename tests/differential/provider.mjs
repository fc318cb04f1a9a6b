// A plain, correct authorization server that approves by itself, on an origin of its own, in front of an OddServer.
// A row's `setup` changes its documents. A row's quirk sees its requests too, and finds it as `x.server.provider`.
import { createHash, randomBytes } from 'node:crypto';

const fresh = (prefix) => `${prefix}-${randomBytes(12).toString('hex')}`;

export class Provider {
  resourcePath = '/.well-known/oauth-protected-resource/mcp';
  metadataPath = '/.well-known/oauth-authorization-server';
  accessTokens = new Set();
  refreshTokens = new Set();
  // The PKCE challenge of each code that is not yet spent.
  codes = new Map();

  static async guard(server) {
    const provider = new Provider();
    const origin = await server.serve((x) => provider.serve(x));
    Object.assign(provider, {
      origin,
      resource: { resource: server.url, authorization_servers: [origin] },
      metadata: {
        issuer: origin,
        authorization_endpoint: `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        registration_endpoint: `${origin}/register`,
        response_types_supported: ['code'],
        grant_types_supported: ['authorization_code', 'refresh_token'],
        code_challenge_methods_supported: ['S256'],
        token_endpoint_auth_methods_supported: ['none'],
      },
      challenge: { 'www-authenticate': `Bearer resource_metadata="${server.origin}${provider.resourcePath}"` },
    });
    return Object.assign(server, { provider, guard: (x) => provider.#guard(x) }).provider;
  }

  admits(x) {
    return this.accessTokens.has(x.headers.authorization?.replace(/^Bearer /, ''));
  }

  // Spends the code or the refresh token of a token request, and yields new tokens if it was good.
  redeem(x) {
    const proof = createHash('sha256').update(x.form.get('code_verifier') ?? '').digest('base64url');
    const code = x.form.get('code');
    if (!this.refreshTokens.delete(x.form.get('refresh_token')) && !(this.codes.get(code) === proof && this.codes.delete(code))) return undefined;
    const tokens = { access_token: fresh('at'), token_type: 'Bearer', expires_in: 3600, refresh_token: fresh('rt') };
    this.accessTokens.add(tokens.access_token);
    this.refreshTokens.add(tokens.refresh_token);
    return tokens;
  }

  // Yields the callback address with a new code.
  approve(x) {
    const callback = new URL(x.query.get('redirect_uri'));
    const code = fresh('code');
    this.codes.set(code, x.query.get('code_challenge'));
    callback.searchParams.set('code', code);
    if (x.query.has('state')) callback.searchParams.set('state', x.query.get('state'));
    return callback;
  }

  #guard(x) {
    if (x.url.pathname === this.resourcePath) return x.reply(200, this.resource);
    if (x.url.pathname.startsWith('/.well-known/')) return x.reply(404);
    return !this.admits(x) && x.reply(401, '', this.challenge);
  }

  serve(x) {
    const route = x.url.pathname;
    if (route === this.metadataPath) return x.reply(200, this.metadata);
    if (route === '/register') return x.reply(201, { ...x.message, client_id: fresh('client') });
    if (route === '/authorize') return x.reply(302, '', { location: this.approve(x).href });
    if (route !== '/token') return x.reply(404);
    const tokens = this.redeem(x);
    return tokens ? x.reply(200, tokens) : x.reply(400, { error: 'invalid_grant' });
  }
}
