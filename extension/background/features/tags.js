// Puts MailMind's tags on messages and takes them off. The user's own tags are never touched.

import { keyOf } from "../../common/keys.js";
import { text } from "../../common/text.js";
import { host, request } from "../host/port.js";
import { allowance, countDownload } from "../sync/downloads.js";
import { asStandIn, readOrStandIn } from "../sync/mail.js";
import { mailbox } from "../sync/mailbox.js";
import { offerInNotification } from "../thunderbird/addon.js";
import { realFolderIds } from "../thunderbird/folders.js";
import { everyMessage, listMessages, pages } from "../thunderbird/lists.js";
import { changeTags, definedTags, defineTag, isMailMinds, relabelTag, undefineTag } from "../thunderbird/tags.js";
import { inTurn } from "../time.js";
import { mailWith } from "./people.js";

// The host guesses each sender once in a request.
const CHOSEN_AT_ONCE = 100;
const READ_SECONDS = 60;
const MOST_RETAGGED = 100_000;
// In place of a key, this tells the host that it was not the user who took a tag off.
const TAKEN_OFF = "";

/**
 * For a change that the user has made.
 *
 * @param {MessageHeader} header
 * @param {MessageProperties} now
 * @param {MessageProperties} before
 */
export async function takeAsCorrection(header, now, before) {
  const added = now.tags?.filter((key) => isMailMinds(key) && !before.tags?.includes(key));
  if (added?.length) {
    const { corrected } = await request("retagged", { message: asStandIn(header), added });
    if (corrected) {
      await changeOurTags(header.id, () => added);
      await offerToRetag(header);
    }
  }
}

/** @param {MessageHeader} header Its sender has just been corrected. */
async function offerToRetag(header) {
  const { person } = await request("relationship", { message: asStandIn(header) });
  if (person?.tag && person.received > 1) {
    const addresses = [person.address, ...person.other_addresses];
    const offer = text("retagNotice", person.name || person.address, person.tag);
    await offerInNotification(text("name"), offer, () => retag(addresses));
  }
}

/**
 * @param {number} id
 * @param {(ours: string[]) => string[]} change
 * @returns {Promise<boolean>} False if the message has been moved or deleted just now.
 */
async function changeOurTags(id, change) {
  const withOthers = (/** @type {string[]} */ keys) => [
    ...keys.filter((key) => !isMailMinds(key)),
    ...change(keys.filter(isMailMinds)),
  ];
  return (await changeTags(id, withOthers).catch(() => null)) !== null;
}

/**
 * @param {{key: string, label: string}} tag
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

/** @param {Host.Tag} tag */
function define(tag) {
  return inTurn("tags", async () => {
    const existing = await definedTags();
    if (!existing.some(({ key }) => key === tag.key)) {
      await defineTag(tag.key, freeLabel(tag, existing), tag.colour);
    }
  });
}

/** Brings Thunderbird's list in line with the host's, as after an upgrade, an import or a class's new name. */
export function alignTags() {
  return inTurn("aligning tags", async () => {
    const { tags } = await request("tags", {});
    const defined = new Set((await definedTags()).map(({ key }) => key));
    /** @type {Map<string, string>} */
    const successors = new Map();
    for (const tag of tags) {
      const former = tag.former_keys.filter((key) => defined.has(key));
      former.forEach((key) => successors.set(key, tag.key));
      if (former.length || tag.is_shared) {
        await define(tag);
      }
    }
    await replaceEverywhere([...successors.keys()], (key) => [successors.get(key) ?? key]);
    const existing = await definedTags();
    for (const tag of tags) {
      const own = existing.find(({ key }) => key === tag.key);
      const label = freeLabel(tag, existing);
      // The user may have renamed it in Thunderbird.
      if (own && (!own.ordinal || own.tag.startsWith(`${tag.label} (`))) {
        await relabelTag(own, own.tag.startsWith(tag.label) ? label : own.tag);
      }
    }
  });
}

/** After a class was renamed. */
export async function relabelTags() {
  const { tags } = await request("tags", {});
  for (const tag of tags) {
    const existing = await definedTags();
    const own = existing.find(({ key }) => key === tag.key);
    if (own) {
      await relabelTag(own, freeLabel(tag, existing));
    }
  }
}

/**
 * Tells the host too, so that a tag which the user removes is not put back.
 *
 * @param {MessageHeader} header
 * @param {Host.Tag | null} tag
 * @param {boolean} replace Whether an earlier tag of ours gives way.
 */
export async function applyTag(header, tag, replace) {
  let key = null;
  if (tag && (replace || !header.tags.some(isMailMinds))) {
    await define(tag);
    key = (await changeOurTags(header.id, () => [tag.key])) ? tag.key : null;
  }
  await request("handled", { tags: { [keyOf(header)]: key } });
  return Boolean(key);
}

/**
 * A tag that vouches for the sender needs the server's verdict, which only the whole message has.
 *
 * @param {MessageHeader} header
 */
export async function readForTag(header) {
  const download = { folder: mailbox.stateOf(header), size: header.size, isNew: true, isNeeded: true };
  if (allowance(download) !== "now") {
    return asStandIn(header);
  }
  countDownload(download);
  return readOrStandIn(header, READ_SECONDS);
}

/**
 * @param {string} folderId
 * @returns {Promise<number>} How many got a new tag.
 */
export async function tagFolder(folderId) {
  let count = 0;
  for await (const page of pages(await listMessages({ folderId }), CHOSEN_AT_ONCE)) {
    for await (const { header, tag } of chooseTags(page)) {
      count += Number(tag && !header.tags.includes(tag.key) && (await applyTag(header, tag, true)));
    }
  }
  return count;
}

/**
 * The tag that each should have now. Junk is left out, and so is mail whose tag the user has removed.
 *
 * @param {MessageHeader[]} headers
 * @returns {AsyncGenerator<{header: MessageHeader, tag: Host.Tag | null}>}
 */
async function* chooseTags(headers) {
  for (let start = 0; start < headers.length; start += CHOSEN_AT_ONCE) {
    const some = headers.slice(start, start + CHOSEN_AT_ONCE);
    const chosen = await request("choose_tags", { messages: some.map(asStandIn) });
    for (const [position, header] of some.entries()) {
      const wasRemoved = chosen.tagged_before[position] && !header.tags.some(isMailMinds);
      if (!wasRemoved && !header.junk) {
        const tag = chosen.needs_text[position]
          ? (await request("choose_tags", { messages: [await readForTag(header)] })).tags[0]
          : chosen.tags[position];
        yield { header, tag };
      }
    }
  }
}

/**
 * Brings one person's mail in line with what they are now. Untagged mail is left alone where tagging is off.
 *
 * @param {string[]} addresses
 * @returns {Promise<number>} How many messages were changed.
 */
export function retag(addresses) {
  return inTurn("retagging", async () => {
    const { tagging_since: since, untagged_accounts: untagged } = await host.settings();
    const isDue = (/** @type {MessageHeader} */ header) =>
      header.tags.some(isMailMinds) || (since !== null && !untagged.includes(header.folder?.accountId ?? ""));
    let count = 0;
    for await (const inFolder of mailWith({ addresses }, { limit: MOST_RETAGGED, withSent: false })) {
      for await (const { header, tag } of chooseTags(inFolder.filter(isDue))) {
        if (tag && !header.tags.includes(tag.key)) {
          count += Number(await applyTag(header, tag, true));
        } else if (!tag && header.tags.some(isMailMinds) && (await changeOurTags(header.id, () => []))) {
          await noteTakenOff([header]);
          count++;
        }
      }
    }
    return count;
  });
}

/** @param {MessageHeader[]} headers */
function noteTakenOff(headers) {
  return request("handled", { tags: Object.fromEntries(headers.map((header) => [keyOf(header), TAKEN_OFF])) });
}

/** Whether any mail has or will get a tag of ours. */
export async function usesTags() {
  return (await host.settings()).tagging_since !== null || (await definedTags()).some(({ key }) => isMailMinds(key));
}

/**
 * @param {string} label
 * @returns {Promise<string[]>} The key of the class's tag, if Thunderbird has it.
 */
async function keysInUse(label) {
  const [{ tags }, defined] = await Promise.all([request("tags", {}), definedTags()]);
  return defined.map(({ key }) => key).filter((key) => tags.some((tag) => tag.label === label && tag.key === key));
}

/**
 * @param {{label: string, isOn: boolean}} details
 * @returns {Promise<boolean>} Whether older mail may have the tag.
 */
export async function switchTag({ label, isOn }) {
  await request("classes", { tagged: { [label]: isOn } });
  return (await keysInUse(label)).length > 0;
}

/**
 * @param {{label: string}} details
 * @returns {Promise<number>} How many messages had the class's tag.
 */
export async function takeTagOff({ label }) {
  const keys = await keysInUse(label);
  const changed = await replaceEverywhere(keys, (key) => (keys.includes(key) ? [] : [key]));
  await noteTakenOff(changed);
  return changed.length;
}

/** @returns {Promise<number>} How many messages had one. */
export async function removeAllTags() {
  const keys = (await definedTags()).map(({ key }) => key).filter(isMailMinds);
  const changed = await replaceEverywhere(keys, () => []);
  await request("forget_tags", {});
  return changed.length;
}

/**
 * Takes tags off every message, and then out of Thunderbird's list.
 *
 * @param {string[]} keys
 * @param {(key: string) => string[]} replacement For each tag of ours on such a message.
 */
async function replaceEverywhere(keys, replacement) {
  const tags = { mode: /** @type {const} */ ("any"), tags: Object.fromEntries(keys.map((key) => [key, true])) };
  const changed = [];
  // One query for all folders would stop the window until it had been through them all.
  for (const folderId of keys.length ? await realFolderIds() : []) {
    for (const header of await everyMessage(listMessages({ folderId, tags })).catch(() => [])) {
      if (await changeOurTags(header.id, (ours) => ours.flatMap(replacement))) {
        changed.push(header);
      }
    }
  }
  for (const key of keys) {
    await undefineTag(key);
  }
  return changed;
}
