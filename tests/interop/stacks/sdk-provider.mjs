// The storage that the official SDK's authorization router leaves to its user: in memory, with rotating refresh tokens.
import { randomUUID } from 'node:crypto';
import { InvalidGrantError, InvalidTokenError } from '@modelcontextprotocol/sdk/server/auth/errors.js';

const ACCESS_TOKEN_SECONDS = 3600;
const clients = new Map();
const codes = new Map();
export const grants = new Set();

const grantWith = (member, token) => [...grants].find((grant) => grant[member] === token);

function issue(grant) {
  grants.add(Object.assign(grant, {
    token: randomUUID(), refreshToken: randomUUID(), expiresAt: Date.now() / 1000 + ACCESS_TOKEN_SECONDS,
  }));
  return { access_token: grant.token, refresh_token: grant.refreshToken, token_type: 'bearer', expires_in: ACCESS_TOKEN_SECONDS };
}

function ownedBy(client, grant) {
  if (grant?.clientId !== client.client_id) throw new InvalidGrantError('Unknown code or refresh token');
  return grant;
}

export const provider = {
  clientsStore: {
    getClient: (id) => clients.get(id),
    registerClient: (client) => clients.set(client.client_id, client).get(client.client_id),
  },
  authorize(client, { redirectUri, state, codeChallenge, scopes, resource }, response) {
    const code = randomUUID();
    codes.set(code, { clientId: client.client_id, codeChallenge, scopes, resource });
    response.redirect(`${redirectUri}?${new URLSearchParams({ code, state })}`);
  },
  challengeForAuthorizationCode: (client, code) => ownedBy(client, codes.get(code)).codeChallenge,
  exchangeAuthorizationCode(client, code) {
    const grant = ownedBy(client, codes.get(code));
    codes.delete(code);
    return issue(grant);
  },
  exchangeRefreshToken: (client, token) => issue(ownedBy(client, grantWith('refreshToken', token))),
  verifyAccessToken: async (token) => grantWith('token', token) ?? Promise.reject(new InvalidTokenError('Unknown token')),
  revokeToken: (_client, { token }) => grants.delete(grantWith('refreshToken', token) ?? grantWith('token', token)),
};
