// Moves and copies messages for the user.

import { findMessages } from "../common/messages.js";
import { Problem } from "../common/problem.js";
import { text } from "../common/text.js";
import { accounts, allFolders, noteFoldersChanged } from "./folders.js";

const EVENT_MS = 1000;

/**
 * @template T
 * @param {string} message
 * @param {() => Promise<T>} work
 */
async function explaining(message, work) {
  try {
    return await work();
  } catch (error) {
    throw new Problem({ code: "refused", message: text(message, /** @type {Error} */ (error).message) });
  }
}

/**
 * @param {number[]} messageIds
 * @param {string} folderId
 * @param {boolean} copy
 */
export function file(messageIds, folderId, copy = false) {
  // Only a user action can be undone.
  return explaining("problemMove", () =>
    messenger.messages[copy ? "copy" : "move"](messageIds, folderId, { isUserAction: true }),
  );
}

/**
 * Thunderbird chooses the folder by the account's settings, and runs the user's filters for archiving.
 *
 * @param {number[]} messageIds
 */
export async function archive(messageIds) {
  const { promise: moved, resolve } = Promise.withResolvers();
  const noteMove = () => resolve(true);
  messenger.messages.onMoved.addListener(noteMove);
  try {
    await explaining("problemMove", () => messenger.messages.archive(messageIds));
    setTimeout(resolve, EVENT_MS, false);
    // Where archiving is turned off, Thunderbird does nothing and reports success.
    if (!(await moved) && (await messenger.messages.get(messageIds[0]).catch(() => null))) {
      throw new Problem({ code: "refused", message: text("problemArchive") });
    }
  } finally {
    messenger.messages.onMoved.removeListener(noteMove);
  }
}

/**
 * @param {string[]} keys
 * @param {string} from
 * @param {string} to
 * @returns {Promise<number>} How many were still there to move.
 */
export async function moveBack(keys, from, to) {
  const found = await explaining("problemMove", () => findMessages(from, keys));
  if (found.length) {
    await file(
      found.map(({ id }) => id),
      to,
    );
  }
  return found.length;
}

/**
 * @param {{account: string, parent: string | null, names: string[]}} place
 * @returns {Promise<string>} The id of the innermost new folder.
 */
export async function createFolder({ account, parent, names }) {
  await allFolders();
  let id = parent ?? accounts.get(account)?.rootFolder.id ?? "";
  for (const name of names) {
    ({ id } = await explaining("problemCreate", () => messenger.folders.create(id, name)));
  }
  noteFoldersChanged();
  return id;
}
