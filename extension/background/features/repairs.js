// Puts a message back as it was before a stray key reached it.

import { mailbox } from "../sync/mailbox.js";
import { findMessages } from "../thunderbird/lists.js";
import { changeMessage, moveMessages } from "../thunderbird/messages.js";
import { visitFolder } from "../thunderbird/windows.js";
import { sleep } from "../time.js";

/**
 * @typedef {object} Touched A message that a key may have reached.
 * @property {string} home The id of its folder.
 * @property {Set<string>} strayIn None if it is at home. On IMAP, two keys may each be reported to have moved it.
 * @property {number} movedAt
 * @property {boolean} [isChecked] Once more, after the server has answered.
 * @property {MessageProperties} before Of those that have changed.
 */

// Thunderbird sends a move to an IMAP server half a second later. A move back that comes before its answer is lost.
const SERVER_MS = 1200;
const MOVE_TRIES = 4;
const [FIND_TRIES, FIND_PAUSE_MS] = [20, 50];

/**
 * @param {string} key
 * @param {Touched} touched
 * @param {boolean} isShown Thunderbird has marked it as read for that, and not for a key.
 * @param {Tab} tab
 */
export async function putRight(key, touched, isShown, tab) {
  await bringHome(key, touched, tab);
  const { read, ...others } = touched.before;
  const wanted = Object.entries(read === undefined || (isShown && !read) ? others : { ...others, read });
  if (wanted.length) {
    await restore(key, touched.home, wanted);
  }
  if (wanted.length && mailbox.state(touched.home).isRemote && !touched.isChecked) {
    // The server's answers to the keys may come later, and put their changes back.
    touched.isChecked = true;
    await sleep(SERVER_MS);
    await restore(key, touched.home, wanted);
  }
}

/**
 * @param {string} key
 * @param {string} folderId
 * @param {[string, unknown][]} properties
 */
async function restore(key, folderId, properties) {
  const [header] = await findSoon(folderId, [key]);
  const now = new Map(Object.entries(header ?? {}));
  const changed = properties.filter(([name, value]) => String(now.get(name)) !== String(value));
  if (header && changed.length) {
    await changeMessage(header.id, Object.fromEntries(changed));
  }
}

/**
 * On IMAP, a message is listed a moment after its move.
 *
 * @param {string} folderId
 * @param {string[]} keys
 */
export async function findSoon(folderId, keys) {
  for (let tries = 1; ; tries++) {
    const found = await findMessages(folderId, keys);
    if (found.length === keys.length || tries === FIND_TRIES) {
      return found;
    }
    await sleep(FIND_PAUSE_MS);
  }
}

/**
 * @param {string} key
 * @param {Touched} touched
 * @param {Tab} tab
 */
async function bringHome(key, touched, tab) {
  for (let tries = 0; tries < MOVE_TRIES; tries++) {
    for (const place of touched.strayIn) {
      if (mailbox.state(place).isRemote) {
        await sleep(touched.movedAt + SERVER_MS - Date.now());
        // In a folder that was never opened, the message is a placeholder that cannot be moved.
        await (tries > 0 && visitFolder(tab, place, SERVER_MS * tries));
      }
      const ids = (await findSoon(place, [key])).map(({ id }) => id);
      // As a user's action, the move would only cancel the first in Thunderbird's list, and not on the server.
      await moveMessages(ids, touched.home, { isUserAction: false }).catch(() => {});
      if ((await findSoon(touched.home, [key])).length) {
        touched.strayIn.clear();
      }
    }
  }
}
