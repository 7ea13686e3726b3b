// The list of tags, and those of a message.

import { inTurn } from "../time.js";
import { changeMessage, currentHeader } from "./messages.js";

// Tags are sorted by their ordinal, or else their key, and the first nine get the number keys. This sorts after any key.
const LAST = "~~~";

/** @type {Set<number>} The messages whose tags MailMind is changing right now. */
const beingTagged = new Set();

export function definedTags() {
  return messenger.messages.tags.list();
}

/**
 * It goes behind the user's own tags, so that those keep their keys. Thunderbird refuses a key or label that is in use.
 *
 * @param {string} key
 * @param {string} label
 * @param {string} colour
 */
export async function defineTag(key, label, colour) {
  await messenger.messages.tags.create(key, label, colour);
  await messenger.messages.tags.update(key, { ordinal: LAST + key });
}

/**
 * An ordinal that the user has given it, by sorting their tags, stays.
 *
 * @param {{key: string, ordinal: string}} tag
 * @param {string} label
 */
export function relabelTag({ key, ordinal }, label) {
  return messenger.messages.tags.update(key, { tag: label, ordinal: ordinal || LAST + key });
}

/**
 * This only hides it: it stays on each message, and on the server.
 *
 * @param {string} key
 */
export function undefineTag(key) {
  return messenger.messages.tags.delete(key);
}

/** @param {() => void} listener Called when a tag is defined, renamed or deleted. */
export function onTagsDefined(listener) {
  const { onCreated, onUpdated, onDeleted } = messenger.messages.tags;
  [onCreated, onUpdated, onDeleted].forEach((event) => event.addListener(listener));
}

/** @param {string} key */
export function isMailMinds(key) {
  return /^mailmind_[0-9a-f]{8}$/.test(key);
}

/** The user's own, in Thunderbird's order. */
export async function ownTags() {
  return (await definedTags()).filter(({ key }) => !isMailMinds(key));
}

/**
 * Thunderbird replaces a message's whole list, so that is read again just before, and one change waits for another.
 *
 * @param {number} id
 * @param {(keys: string[]) => string[]} change
 * @returns {Promise<boolean | null>} Whether anything has changed. Null if the message has been moved or deleted.
 */
export function changeTags(id, change) {
  return inTurn(`tags of ${id}`, async () => {
    const before = (await currentHeader(id))?.tags;
    if (!before) {
      return null;
    }
    const tags = [...new Set(change(before))];
    const differs = tags.toSorted().join(" ") !== before.toSorted().join(" ");
    if (differs) {
      beingTagged.add(id);
      // The change's event comes before the answer to any later call.
      await changeMessage(id, { tags }).finally(() => currentHeader(id).then(() => beingTagged.delete(id)));
    }
    return differs;
  });
}

/** @param {MessageHeader} header Its change is then neither a correction nor the work of a stray key. */
export function isBeingTagged({ id }) {
  return beingTagged.has(id);
}
