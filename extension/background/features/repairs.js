// Puts a message back as it was before a stray key reached it.

import { traceOf } from "../../common/keys.js";
import { mailbox } from "../sync/mailbox.js";
import { findMessages, findSoon } from "../thunderbird/lists.js";
import { changeMessage } from "../thunderbird/messages.js";
import { sleep } from "../time.js";
import { SERVER_MS, tryToMoveBack } from "./undoing.js";

/**
 * @typedef {object} Touched A message that a key may have reached.
 * @property {string} home The id of its folder.
 * @property {Set<string>} strayIn None if it is at home. On IMAP, two keys may each be reported to have moved it.
 * @property {number} movedAt
 * @property {boolean} [isChecked] Once more, after the server has answered.
 * @property {MessageProperties} before Of those that have changed.
 */

const MOVE_TRIES = 4;

/**
 * @param {string} key
 * @param {Touched} touched
 * @param {boolean} isShown Thunderbird has marked it as read for that, and not for a key.
 */
export async function putRight(key, touched, isShown) {
  await bringHome(key, touched);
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
  const [header] = await findSoon(folderId, [traceOf(key)]);
  const now = new Map(Object.entries(header ?? {}));
  const changed = properties.filter(([name, value]) => String(now.get(name)) !== String(value));
  if (header && changed.length) {
    await changeMessage(header.id, Object.fromEntries(changed));
  }
}

/**
 * @param {string} key
 * @param {Touched} touched
 */
async function bringHome(key, touched) {
  for (let tries = 0; tries < MOVE_TRIES; tries++) {
    for (const place of touched.strayIn) {
      const way = { from: place, to: touched.home, movedAt: touched.movedAt };
      await tryToMoveBack([traceOf(key)], way, tries).catch(() => {});
      if ((await findMessages(touched.home, [traceOf(key)])).length) {
        touched.strayIn.clear();
      }
    }
  }
}
