// Suggests the user's own tags, and sets them on the user's word. It takes off only what it has just put on.

import { keyOf } from "../../common/keys.js";
import { request } from "../host/port.js";
import { asStandIn, readOrStandIn } from "../sync/mail.js";
import { currentHeader } from "../thunderbird/messages.js";
import { changeTags, ownTags } from "../thunderbird/tags.js";
import { inTurn, turnsTaken } from "../time.js";
import { DISPLAYED_SECONDS } from "./suggesting.js";

/** @typedef {{key: string, label: string, probability?: number, reason?: string, isSet: boolean}} OwnTag */

const TAGGING = "own tags";

/**
 * All of the user's tags. For one message, the likeliest come first.
 *
 * @param {{headers: MessageHeader[]}} details
 * @returns {Promise<OwnTag[]>}
 */
export async function tagsFor({ headers }) {
  const asking = async () => request("suggest_tags", { message: await readOrStandIn(headers[0], DISPLAYED_SECONDS) });
  // Tags can be found and set while the host is away.
  const [defined, answer] = await Promise.all([ownTags(), headers.length === 1 ? asking().catch(() => null) : null]);
  const suggested = new Map(answer?.tags.map((tag) => [tag.key, tag]));
  return defined
    .map(({ key, tag: label }) => ({
      ...suggested.get(key),
      key,
      label,
      isSet: headers.every(({ tags }) => tags.includes(key)),
    }))
    .sort((a, b) => (b.probability ?? 0) - (a.probability ?? 0));
}

/**
 * @param {{headers: MessageHeader[], tag: string, isTakenBack?: boolean}} details
 * @returns {Promise<MessageHeader[]>} Those that it has changed. Only they may be given to take it back.
 */
export function setTag({ headers, tag, isTakenBack = false }) {
  return inTurn(TAGGING, async () => {
    const change = (/** @type {string[]} */ keys) => (isTakenBack ? keys.filter((key) => key !== tag) : [...keys, tag]);
    const changed = [];
    for (const header of headers) {
      if (await changeTags(header.id, change)) {
        changed.push(header);
      }
    }
    return changed;
  });
}

/** A move ends the ids of the messages that are being tagged. */
export function tagsAreSet() {
  return turnsTaken(TAGGING);
}

/**
 * For a tag that MailMind has chosen. The host hears of it first, so that it never takes the tag for the user's.
 *
 * @param {{headers: MessageHeader[], tag: string}} details
 * @returns {Promise<MessageHeader[]>} Those that have got it.
 */
export async function addChosenTag({ headers, tag }) {
  const current = await Promise.all(headers.map(({ id }) => currentHeader(id)));
  const lacking = headers.filter((_, position) => current[position]?.tags.includes(tag) === false);
  await request("tag_added", { tag, keys: lacking.map(keyOf) });
  const tagged = await setTag({ headers: lacking, tag });
  const missed = lacking.filter((header) => !tagged.includes(header));
  await (missed.length && request("tag_added", { tag, keys: missed.map(keyOf), taken_back: true }));
  return tagged;
}

/**
 * Unlike the user's removing it, this counts as no miss.
 *
 * @param {{headers: MessageHeader[], tag: string}} details What `addChosenTag` has given.
 */
export async function takeBackChosenTag({ headers, tag }) {
  const untagged = await setTag({ headers, tag, isTakenBack: true });
  await request("tag_added", { tag, keys: untagged.map(keyOf), taken_back: true });
  return untagged.length;
}

/**
 * From what the host has learned of the messages, so that none is read.
 *
 * @param {{headers: MessageHeader[], tag: string}} details
 */
export async function rankForTag({ headers, tag }) {
  return (await request("rank_for_tag", { tag, messages: headers.map(asStandIn) })).probabilities;
}
