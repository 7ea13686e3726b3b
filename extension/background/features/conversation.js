// Finds the rest of a conversation. The host knows the folder and the date of each message, and Thunderbird the rest.

import { keyOf } from "../../common/keys.js";
import { request } from "../host/port.js";
import { memory } from "../memory.js";
import { caughtUp } from "../sync/following.js";
import { asStandIn, readOrStandIn } from "../sync/mail.js";
import { everyMessage, listAtTimes, listMessages } from "../thunderbird/lists.js";

const READ_SECONDS = 3;
const MAX_ASKED = 1000;
const PREFIXES = /^(\S{1,5}: )+/;

/** @param {MessageHeader[]} headers */
export async function companionsOf(headers) {
  const asked = headers.slice(0, MAX_ASKED);
  const messages = asked.length === 1 ? [await readOrStandIn(asked[0], READ_SECONDS)] : asked.map(asStandIn);
  const folders = [...new Set(headers.flatMap(({ folder }) => folder?.id ?? []))];
  await caughtUp();
  return (await request("conversation", { messages, folders })).companions;
}

/**
 * @param {MessageHeader[]} headers
 * @returns {Promise<{moving: MessageHeader[], copying: MessageHeader[], missing: number}>}
 */
export async function restOfConversation(headers) {
  const companions = await companionsOf(headers);
  const subject = /** @type {ShownHeader} */ (headers[0]).subject.replace(PREFIXES, "");
  const selected = new Set(headers.map(({ id }) => id));
  const byFolder = [...Map.groupBy(companions, ({ folder }) => folder)];
  const found = await Promise.all(byFolder.map(([folderId, its]) => findIn(folderId, its, subject)));
  const copiedFrom = new Set(
    companions.filter((one) => one.is_sent && !memory.filing.move_sent).map((one) => one.folder),
  );
  const { moving = [], copying = [] } = Object.groupBy(
    found.flat().filter(({ id }) => !selected.has(id)),
    ({ folder }) => (copiedFrom.has(folder?.id ?? "") ? "copying" : "moving"),
  );
  // The speed benchmark reads this.
  performance.mark("conversation");
  return { moving, copying, missing: companions.length - found.flat().length };
}

/**
 * Each search goes through the whole folder. One by the subject finds most, and the others are asked for by date.
 *
 * @param {string} folderId
 * @param {Host.Companion[]} companions Oldest first.
 * @param {string} subject
 */
async function findIn(folderId, companions, subject) {
  const wanted = new Map(companions.map(({ name, date }) => [name, date]));
  /** @param {MessageHeader[]} listed */
  async function take(listed) {
    const times = new Set(wanted.values());
    const candidates = listed.filter(({ date }) => times.has(date.getTime() / 1000));
    const { names } = await request("names", { keys: candidates.map(keyOf) });
    return candidates.filter((_, position) => wanted.delete(names[position]));
  }
  const [fromDate, toDate] = [companions[0], companions[companions.length - 1]].map(
    ({ date }) => new Date(date * 1000),
  );
  const bySubject = subject
    ? await take(await everyMessage(listMessages({ folderId, fromDate, toDate, subject })))
    : [];
  return wanted.size ? [...bySubject, ...(await take(await listAtTimes(folderId, [...wanted.values()])))] : bySubject;
}
