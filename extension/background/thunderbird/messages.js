// Reading, moving and changing messages. No call here marks a message as read or decrypts it, unless it says so.

import { keyOf } from "../../common/keys.js";
import { sleep } from "../time.js";
import { everyMessage } from "./lists.js";

const EVENT_MS = 1000;

/**
 * @param {number} id
 * @returns {Promise<string>} One byte in each character.
 */
export function rawMessage(id) {
  return messenger.messages.getRaw(id, { data_format: "BinaryString", decrypt: false });
}

/**
 * Null if it has been moved or deleted, which ends its id.
 *
 * @param {number} id
 */
export function currentHeader(id) {
  return messenger.messages.get(id).catch(() => null);
}

/**
 * @param {number[]} ids
 * @param {string} folderId
 * @param {{copy?: boolean, isUserAction: boolean}} how Only a user action can be undone.
 */
export function moveMessages(ids, folderId, { copy = false, isUserAction }) {
  return copy
    ? messenger.messages.copy(ids, folderId, { isUserAction })
    : messenger.messages.move(ids, folderId, { isUserAction });
}

/**
 * Thunderbird chooses the folder by the account's settings, and runs the user's filters for archiving.
 *
 * @param {MessageHeader[]} headers
 * @returns {Promise<Map<string, string> | null>} Where each has gone, by its key. Null where archiving is turned off.
 *   Thunderbird then does nothing and reports success.
 */
export async function archiveMessages(headers) {
  const keys = new Set(headers.map(keyOf));
  const places = new Map();
  /** @type {PromiseWithResolvers<void>} */
  const { promise: allMoved, resolve } = Promise.withResolvers();
  /** @type {Promise<unknown>[]} */
  const listings = [];
  const noteMove = (/** @type {unknown} */ _, /** @type {MessageList} */ after) => listings.push(notePlaces(after));
  /** @param {MessageList} after */
  async function notePlaces(after) {
    for (const header of await everyMessage(after)) {
      places.set(keyOf(header), header.folder?.id);
      keys.delete(keyOf(header));
    }
    return keys.size || resolve();
  }
  messenger.messages.onMoved.addListener(noteMove);
  try {
    await messenger.messages.archive(headers.map(({ id }) => id));
    await Promise.race([allMoved, sleep(EVENT_MS)]);
    await Promise.all(listings);
    return places.size || !(await currentHeader(headers[0].id)) ? places : null;
  } finally {
    messenger.messages.onMoved.removeListener(noteMove);
  }
}

/**
 * @param {number} id
 * @param {MessageProperties} properties `tags` replaces the whole list, the user's own included.
 */
export function changeMessage(id, properties) {
  return messenger.messages.update(id, properties);
}

/**
 * @param {object} listeners
 * @param {(before: MessageList, after: MessageList) => void} listeners.moved
 * @param {(copies: MessageList) => void} listeners.copied
 * @param {(arrived: MessageList) => void} listeners.delivered
 * @param {(gone: MessageList) => void} listeners.deleted
 */
export function onMessageEvents({ moved, copied, delivered, deleted }) {
  messenger.messages.onMoved.addListener(moved);
  messenger.messages.onCopied.addListener((_, after) => copied(after));
  messenger.messages.onNewMailReceived.addListener((_, arrived) => delivered(arrived), true);
  messenger.messages.onDeleted.addListener(deleted);
}

/** @param {(header: MessageHeader, now: MessageProperties, before: MessageProperties) => void} listener */
export function onMessageChanged(listener) {
  messenger.messages.onUpdated.addListener(listener);
}
