// The servers that the released files tell of, and the values that stand in those files as {{name}}.
import { createHash, randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { announcement } from '../bench/processes.mjs';
import { Profile } from '../soak/programs.mjs';
import { Shop } from './shop.mjs';

const digest = (text, digits) => createHash('sha256').update(text).digest('hex').slice(0, digits);
const digestOfParts = (parts, digits) => digest(JSON.stringify(parts), digits);

// The stdio servers are saved as `node shop.mjs`, with this as their working folder.
process.chdir(import.meta.dirname);

export class World {
  static async open(programs) {
    const world = new World();
    world.profile = new Profile({ programs, tokenFile: true });
    world.shop = await new Shop().listen();
    const sandbox = world.profile.start('mcpdesk-sandbox', ['paperclip', '--auto-approve']);
    world.tasks = new URL(await announcement(sandbox, /^http\S+$/));
    world.keys = Object.fromEntries(['live', 'test', 'prod', 'dev'].map((till) => [till, `${till}_${randomBytes(16).toString('hex')}`]));
    fs.mkdirSync(world.profile.home, { mode: 0o700 });
    return world;
  }

  // The practice server's control API.
  async control(name, body) {
    const request = body && { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
    return (await fetch(new URL(`/_sandbox/${name}`, this.tasks), request)).json();
  }

  // The ports have five digits on every run, so they can be replaced inside a stored exchange too.
  get ports() {
    return { tasksPort: `:${this.tasks.port}`, shopPort: `:${new URL(this.shop.url).port}` };
  }

  // All that differs from run to run. The digests are those by which release 0.1.0 names its files and entries.
  values({ clientId, accessToken, refreshToken, issued, expires }) {
    const { href, origin } = this.tasks;
    return {
      folder: import.meta.dirname,
      profileId: digest(fs.realpathSync(this.profile.home), 16),
      grantId: digestOfParts([href, ''], 16) + digestOfParts([origin, href], 8),
      clientFile: digestOfParts([origin, '', '0'], 16),
      issuerFile: digestOfParts([href, ''], 16),
      tasksProtocol: digest(href, 24),
      shopProtocol: digest(this.shop.url, 24),
      ...Object.fromEntries(Object.entries(this.keys).map(([till, key]) => [`${till}Key`, key])),
      clientId,
      accessToken,
      refreshToken,
      issued: String(issued),
      expires: String(expires),
      ...this.ports,
    };
  }
}
