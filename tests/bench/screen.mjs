// Works a window from outside, through its X server: keys go in, and titles, pixels and answers to pings come out.
// All of it waits on the server's events, since polling would take time from the program that is measured.
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import x11 from 'x11';
import { PROBE_MS, SETTLE_MS, announcement, launch, stop } from './processes.mjs';

const VIEWABLE = 2;
const REVERT_TO_PARENT = 2;
const CLIENT_MESSAGE = 33;
const Z_PIXMAP = 2;
const ALL_PLANES = 0xffffffff;
const KEYSYMS = { Ctrl: 0xffe3, Enter: 0xff0d, Escape: 0xff1b };

export async function startXvfb() {
  const server = launch('Xvfb', ['-displayfd', '1', '-screen', '0', '1440x900x24', '-nolisten', 'tcp', '-noreset']);
  return { display: `:${await announcement(server, /^\d+$/)}`, close: () => stop(server, 'SIGTERM') };
}

const overlap = (a, b) => a.x < b.x + b.w && b.x < a.x + a.w && a.y < b.y + b.h && b.y < a.y + a.h;

export async function openScreen(name) {
  const display = await promisify(x11.createClient)({ display: name });
  const { client } = display;
  // The library shares one table of atoms among its clients, and another server numbers them differently.
  client.atoms = { ...client.atoms };
  const { root } = display.screen[0];
  const ask = (request, ...args) => promisify(client[request]).call(client, ...args);
  const [xtest, damage] = [await ask('require', 'xtest'), await ask('require', 'damage')];
  const [protocols, ping] = [await ask('InternAtom', false, 'WM_PROTOCOLS'), await ask('InternAtom', false, '_NET_WM_PING')];
  const keymap = await ask('GetKeyboardMapping', display.min_keycode, display.max_keycode - display.min_keycode);
  client.on('error', () => {}); // A window may be gone before it is asked about.
  client.ChangeWindowAttributes(root, { eventMask: x11.eventMask.SubstructureNotify | x11.eventMask.StructureNotify });
  client.on('event', ({ name, wid }) => {
    if (name === 'CreateNotify') client.ChangeWindowAttributes(wid, { eventMask: x11.eventMask.PropertyChange });
  });
  let window;

  async function hasTitle(id, ending) {
    const title = await ask('GetProperty', 0, id, client.atoms.WM_NAME, 0, 0, 1000);
    return title.data.toString().endsWith(ending) && (await ask('GetWindowAttributes', id)).mapState === VIEWABLE;
  }

  // Resolves once a window is shown with such a title. The other functions then work on that window.
  function titled(ending) {
    return new Promise((resolve) => {
      client.on('event', async function check({ name, wid }) {
        if (!['CreateNotify', 'MapNotify', 'PropertyNotify'].includes(name) || !(await hasTitle(wid, ending).catch(() => false))) return;
        client.off('event', check);
        window = wid;
        resolve();
      });
    });
  }

  // Such as 'Ctrl+k', 'Enter' or '4'.
  function press(chord) {
    const keysyms = chord.split('+').map((key) => KEYSYMS[key] ?? key.charCodeAt(0));
    const codes = keysyms.map((keysym) => display.min_keycode + keymap.findIndex(([plain]) => plain === keysym));
    for (const code of codes) xtest.FakeInput(xtest.KeyPress, code, 0, root, 0, 0);
    for (const code of codes.toReversed()) xtest.FakeInput(xtest.KeyRelease, code, 0, root, 0, 0);
  }

  // The window's UI thread answers a window manager's ping.
  function pinged() {
    const message = Buffer.alloc(32);
    message.writeUInt8(CLIENT_MESSAGE, 0);
    message.writeUInt8(32, 1);
    [window, protocols, ping, 0, window].forEach((word, index) => message.writeUInt32LE(word, 4 + 4 * index));
    client.SendEvent(window, 0, 0, message);
    return new Promise((resolve) => {
      client.on('event', function heard({ name }) {
        if (name !== 'ClientMessage') return;
        client.off('event', heard);
        resolve();
      });
    });
  }

  async function longestStall(isOver) {
    let longest = 0;
    for (let last = performance.now(); !isOver(); last = performance.now()) {
      await sleep(PROBE_MS);
      await pinged();
      longest = Math.max(longest, performance.now() - last);
    }
    return longest;
  }

  // Presses `chord`. The time ends when the pixels of `patch` take the look that they then keep, which must be
  // new and not blank. Stalls are watched until the patch has been still for `stillMs`.
  async function timePress(chord, patch, stillMs = SETTLE_MS) {
    const grab = async () => (await ask('GetImage', Z_PIXMAP, window, patch.x, patch.y, patch.w, patch.h, ALL_PLANES)).data;
    const before = await grab();
    let look = before;
    const onDamage = async ({ name, area }) => {
      if (name !== 'DamageNotify' || !overlap(area, patch)) return;
      const now = await grab();
      if (!now.equals(look)) [look, changed] = [now, performance.now()];
    };
    client.on('event', onDamage);

    const begin = performance.now();
    let changed = begin;
    press(chord);
    const stall = await longestStall(() => performance.now() - changed > stillMs);
    client.off('event', onDamage);
    const isBlank = look.subarray(4).equals(look.subarray(0, -4));
    if (look.equals(before) || isBlank) throw new Error(`${chord} brought nothing new into view at ${JSON.stringify(patch)}`);
    return { ms: changed - begin, stall };
  }

  // Gives the window the keyboard, and starts to hear of what it paints.
  function attend() {
    client.SetInputFocus(window, REVERT_TO_PARENT);
    damage.Create(client.AllocID(), window, damage.ReportLevel.RawRectangles);
  }

  // Presses each in turn, at the pace of a quick typist.
  async function type(...chords) {
    for (const chord of chords) {
      await sleep(30);
      await pinged();
      press(chord);
    }
  }

  return { titled, isTitled: (ending) => hasTitle(window, ending), attend, type, timePress, close: () => client.terminate() };
}
