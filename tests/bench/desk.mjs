// Times MCP Desk's window, on an X server of its own, until it is shown with the title that follows the catalog.
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import x11 from 'x11';
import { SETTLE_MS, announcement, freshEnvironment, launch, limited, memory, stop } from './processes.mjs';

const VIEWABLE = 2;

// Events from the X server, since polling it would take time from the program that is measured.
function titled({ client, screen }, ending) {
  const check = (id, resolve) => client.GetProperty(0, id, client.atoms.WM_NAME, 0, 0, 1000, (error, title) => {
    if (!error && title.data.toString().endsWith(ending)) {
      client.GetWindowAttributes(id, (gone, attributes) => {
        if (!gone && attributes.mapState === VIEWABLE) resolve();
        return true;
      });
    }
    return true;
  });
  client.ChangeWindowAttributes(screen[0].root, { eventMask: x11.eventMask.SubstructureNotify });
  return new Promise((resolve) => {
    client.on('error', () => {}); // A window may be gone before it is asked about.
    client.on('event', ({ name, wid }) => {
      if (name === 'CreateNotify') client.ChangeWindowAttributes(wid, { eventMask: x11.eventMask.PropertyChange });
      if (['CreateNotify', 'MapNotify', 'PropertyNotify'].includes(name)) check(wid, resolve);
    });
  });
}

// One profile serves all runs, as it does for a user.
export async function openDesktop(program) {
  const server = launch('Xvfb', ['-displayfd', '1', '-screen', '0', '1440x900x24', '-nolisten', 'tcp', '-noreset']);
  const env = { ...freshEnvironment(), DISPLAY: `:${await announcement(server, /^\d+$/)}` };

  async function timeLaunch(url, tools) {
    const display = await promisify(x11.createClient)({ display: env.DISPLAY });
    const shown = titled(display, `(${tools} tools) - MCP Desk`);
    const begin = performance.now();
    const desk = launch(program, [url], { env });
    await limited('The window', Promise.race([shown, desk.failed]));
    const ms = performance.now() - begin;
    await sleep(SETTLE_MS);
    const mib = memory(desk, env.HOME);
    await stop(desk);
    display.client.terminate();
    return { ms, mib };
  }
  return { timeLaunch, close: () => stop(server, 'SIGTERM') };
}
