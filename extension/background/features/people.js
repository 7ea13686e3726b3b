// Finds the mail with a person, or with a class of people, in whichever folders it is.

import { request } from "../host/port.js";
import { everyMessage, listMessages } from "../thunderbird/lists.js";
import { findNamed } from "./conversation.js";

/** @typedef {{addresses?: string[], label?: string}} Whom One person's addresses, or a class. */

/**
 * @param {Whom} whom
 * @param {{limit: number, withSent: boolean}} which
 * @returns {AsyncGenerator<MessageHeader[]>} Folder by folder.
 */
export async function* mailWith({ addresses = [], label }, { limit, withSent }) {
  const { messages } = await request("mail_with", { address: addresses.at(0), label, limit, with_sent: withSent });
  for (const [folderId, inFolder] of Map.groupBy(messages, ({ folder }) => folder)) {
    // The folder may have gone since the host last heard of it.
    yield await findIn(folderId, inFolder, addresses).catch(() => []);
  }
}

/**
 * Searching by date lists all the mail in between as well, so it is left for what the addresses do not find.
 *
 * @param {string} folderId
 * @param {Host.Companion[]} messages Newest first.
 * @param {string[]} addresses
 */
async function findIn(folderId, messages, addresses) {
  /** @type {Map<number, MessageHeader>} */
  const found = new Map();
  for (const [isSent, its] of Map.groupBy(messages, (one) => one.is_sent)) {
    const [toDate, fromDate] = [its[0], its[its.length - 1]].map(({ date }) => new Date(1000 * date));
    for (const address of addresses) {
      const party = isSent ? { recipients: address } : { author: address };
      const listed = await everyMessage(listMessages({ folderId, fromDate, toDate, ...party }));
      listed.forEach((header) => found.set(header.id, header));
    }
  }
  const times = new Set([...found.values()].map(({ date }) => date.getTime() / 1000));
  const missing = messages.filter(({ date }) => !times.has(date));
  return [...found.values(), ...(await findNamed(folderId, missing, "")).values()];
}

/**
 * For a page that shows them.
 *
 * @param {Whom & {limit: number}} details
 */
export async function newestMailWith({ limit, ...whom }) {
  const headers = (await Array.fromAsync(mailWith(whom, { limit, withSent: true }))).flat();
  return /** @type {ShownHeader[]} */ (headers.sort((a, b) => b.date.getTime() - a.date.getTime()));
}
