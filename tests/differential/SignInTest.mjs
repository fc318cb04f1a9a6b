// Authorization servers that do odd things. runner.mjs says what a row means.
import { compare } from './runner.mjs';

compare('signing in', {
  'a plain provider': { setup: () => {} },
  'metadata at the OpenID address only': {
    setup: (provider) => {
      provider.metadataPath = '/.well-known/openid-configuration';
      Object.assign(provider.metadata, { jwks_uri: `${provider.origin}/keys`, subject_types_supported: ['public'], id_token_signing_alg_values_supported: ['RS256'] });
    },
  },
  'a token type in lower case, and no refresh token': {
    setup: () => {},
    quirk: (x) => x.url.pathname === '/token' && x.reply(200, { ...x.server.provider.redeem(x), token_type: 'bearer', refresh_token: undefined }),
  },
});
