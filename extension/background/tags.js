// Puts MailMind's tags on messages and takes them off. The user's own tags are never touched.

import { everyMessage, keyOf, listMessages, pages } from "../common/messages.js";
import { text } from "../common/text.js";
import { request } from "./host.js";
import { asStandIn } from "./messages.js";

/** @typedef {{key: string, label: string, colour: string}} Tag */

const OURS = /^mailmind_[0-9a-f]{8}$/;
// The host guesses each sender once in a request.
const CHOSEN_AT_ONCE = 100;

/** Messages that MailMind is tagging right now. Their events are no corrections. */
const tagging = new Set();

/** @param {string} key */
const isOurs = (key) => OURS.test(key);

/** @param {(error: unknown) => void} onFailure */
export function followTags(onFailure) {
  messenger.messages.onUpdated.addListener((header, now, before) => {
    const added = now.tags?.filter((key) => isOurs(key) && !before.tags?.includes(key));
    if (added?.length && !tagging.has(header.id)) {
      takeAsCorrection(header, added).catch(onFailure);
    }
  });
}

/**
 * @param {MessageHeader} header
 * @param {string[]} added
 */
async function takeAsCorrection(header, added) {
  const { corrected } = await request("retagged", { message: asStandIn(header), added });
  if (corrected) {
    await setOurTags(header.id, added);
  }
}

/**
 * `messages.update` replaces the whole list, so it is read again just before.
 *
 * @param {number} id
 * @param {string[]} keys
 */
async function setOurTags(id, keys) {
  const { tags } = await messenger.messages.get(id);
  const ours = tags.filter(isOurs);
  if (ours.join() !== keys.join()) {
    await messenger.messages.update(id, { tags: [...tags.filter((key) => !isOurs(key)), ...keys] });
  }
}

/**
 * Thunderbird refuses a label that is in use.
 *
 * @param {Tag} tag
 * @param {{key: string, tag: string}[]} existing
 */
function freeLabel({ key, label }, existing) {
  const taken = new Set(existing.filter((other) => other.key !== key).map(({ tag }) => tag.toLowerCase()));
  let free = label;
  for (let number = 1; taken.has(free.toLowerCase()); number++) {
    free = `${label} (${text("name")}${number > 1 ? ` ${number}` : ""})`;
  }
  return free;
}

/** @param {Tag} tag */
function define(tag) {
  return navigator.locks.request("tags", async () => {
    const existing = await messenger.messages.tags.list();
    if (!existing.some(({ key }) => key === tag.key)) {
      await messenger.messages.tags.create(tag.key, freeLabel(tag, existing), tag.colour);
    }
  });
}

/** After a class was renamed. */
export async function relabelTags() {
  /** @type {{tags: Tag[]}} */
  const { tags } = await request("tags");
  for (const tag of tags) {
    const existing = await messenger.messages.tags.list();
    if (existing.some(({ key }) => key === tag.key)) {
      await messenger.messages.tags.update(tag.key, { tag: freeLabel(tag, existing) });
    }
  }
}

/**
 * Tells the host too, so that a tag which the user removes is not put back.
 *
 * @param {MessageHeader} header
 * @param {Tag | null} tag
 * @param {boolean} replace Whether an earlier tag of ours gives way.
 */
export async function applyTag(header, tag, replace) {
  const applies = tag && (replace || !header.tags.some(isOurs));
  tagging.add(header.id);
  try {
    let key = null;
    if (applies) {
      await define(tag);
      // The message may have been moved or deleted just now.
      key = await setOurTags(header.id, [tag.key]).then(
        () => tag.key,
        () => null,
      );
    }
    await request("handled", { tags: { [keyOf(header)]: key } });
    return Boolean(key);
  } finally {
    tagging.delete(header.id);
  }
}

/**
 * @param {string} folderId
 * @returns {Promise<number>} How many got a new tag.
 */
export async function tagFolder(folderId) {
  let count = 0;
  for await (const page of pages(await listMessages({ folderId }), CHOSEN_AT_ONCE)) {
    /** @type {{tags: (Tag | null)[], tagged_before: boolean[]}} */
    const { tags, tagged_before: before } = await request("choose_tags", { messages: page.map(asStandIn) });
    for (const [position, header] of page.entries()) {
      const tag = tags[position];
      const wasRemoved = before[position] && !header.tags.some(isOurs);
      if (tag && !wasRemoved && !header.junk && !header.tags.includes(tag.key)) {
        count += Number(await applyTag(header, tag, true));
      }
    }
  }
  return count;
}

/**
 * Deleting a tag only hides it, and on IMAP it would stay on the server. So it comes off each message first.
 *
 * @returns {Promise<number>} How many messages had one.
 */
export async function removeAllTags() {
  const keys = (await messenger.messages.tags.list()).map(({ key }) => key).filter(isOurs);
  let count = 0;
  if (keys.length) {
    const tags = { mode: /** @type {const} */ ("any"), tags: Object.fromEntries(keys.map((key) => [key, true])) };
    // One query for all folders would stop the window until it had been through them all.
    for (const { id: folderId } of await messenger.folders.query({ isRoot: false, isVirtual: false })) {
      for (const { id } of await everyMessage(listMessages({ folderId, tags }))) {
        count += await setOurTags(id, []).then(
          () => 1,
          () => 0,
        );
      }
    }
  }
  for (const key of keys) {
    await messenger.messages.tags.delete(key);
  }
  await request("forget_tags");
  return count;
}
