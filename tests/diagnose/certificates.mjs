// A private CA and the certificates that it issues, made with the openssl command in a folder of their own.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const folder = mkdtempSync(join(process.env.SCRATCH, 'ca-'));
const openssl = (line) => execFileSync('openssl', line.split(' '), { cwd: folder, stdio: 'pipe' });
const read = (name) => readFileSync(join(folder, name));
const stamp = (days) => `${new Date(Date.now() + days * 86400e3).toISOString().replace(/\D/g, '').slice(0, 14)}Z`;
const NEW_KEY = '-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes';

writeFileSync(join(folder, 'index'), '');
writeFileSync(join(folder, 'config'), `[ca]
default_ca = own
[own]
database = index
new_certs_dir = .
rand_serial = yes
default_md = sha256
unique_subject = no
copy_extensions = copy
policy = any
[any]
commonName = supplied
`);
openssl(`req -x509 ${NEW_KEY} -keyout ca.key -out ca.pem -subj /CN=Test-CA -days 90`);

export const caFile = join(folder, 'ca.pem');

// `from` and `until` are days from now.
export function certificate({ name = 'IP:127.0.0.1', from = -1, until = 60, selfSigned = false } = {}) {
  const request = `req ${NEW_KEY} -keyout key.pem -subj /CN=fixture -addext subjectAltName=${name}`;
  if (selfSigned) {
    openssl(`${request} -x509 -days 60 -out cert.pem`);
  } else {
    openssl(`${request} -out request.pem`);
    openssl(`ca -batch -notext -config config -cert ca.pem -keyfile ca.key -in request.pem -out cert.pem -startdate ${stamp(from)} -enddate ${stamp(until)}`);
  }
  return { key: read('key.pem'), cert: read('cert.pem') };
}
