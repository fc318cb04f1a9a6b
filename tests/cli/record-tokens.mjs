// Preloaded into a test server with --import: appends each token and code that it hands out to the file TOKEN_LOG.
import { appendFileSync } from 'node:fs';
import { ServerResponse } from 'node:http';

const SECRET = /"(?:access_token|refresh_token|id_token|device_code)":"([^"]+)"|[?&]code=([\w.~-]+)/g;

function record(text) {
  for (const [, token, code] of text.matchAll(SECRET)) appendFileSync(process.env.TOKEN_LOG, `${token ?? code}\n`);
}

for (const method of ['write', 'end']) {
  const original = ServerResponse.prototype[method];
  ServerResponse.prototype[method] = function recorded(chunk, ...rest) {
    if (typeof chunk === 'string' || chunk instanceof Uint8Array) record(Buffer.from(chunk).toString());
    record(String(this.getHeader('location') ?? ''));
    return original.call(this, chunk, ...rest);
  };
}
