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
  const inEach = await Promise.all(byFolder.map(([folderId, its]) => findNamed(folderId, its, subject)));
  const found = inEach.flatMap((byName) => [...byName.values()]);
  const copiedFrom = new Set(
    companions.filter((one) => one.is_sent && !memory.filing.move_sent).map((one) => one.folder),
  );
  const { moving = [], copying = [] } = Object.groupBy(
    found.filter(({ id }) => !selected.has(id)),
    ({ folder }) => (copiedFrom.has(folder?.id ?? "") ? "copying" : "moving"),
  );
  // The speed benchmark reads this.
  performance.mark("conversation");
  return { moving, copying, missing: companions.length - found.length };
}

/**
 * Each search goes through the whole folder. One by the subject finds most, and the others are asked for by date.
 *
 * @param {string} folderId
 * @param {{name: string, date: number}[]} messages As the host knows them.
 * @param {string} subject Empty if they share none.
 * @returns {Promise<Map<string, MessageHeader>>} By name.
 */
export async function findNamed(folderId, messages, subject) {
  const wanted = new Map(messages.map(({ name, date }) => [name, date]));
  const found = new Map();
  /** @param {MessageHeader[]} listed */
  async function take(listed) {
    const times = new Set(wanted.values());
    const candidates = listed.filter(({ date }) => times.has(date.getTime() / 1000));
    const { names } = await request("names", { keys: candidates.map(keyOf) });
    candidates.forEach((header, at) => wanted.delete(names[at]) && found.set(names[at], header));
  }
  if (subject) {
    const [fromDate, toDate] = [Math.min, Math.max].map((end) => new Date(1000 * end(...wanted.values())));
    await take(await everyMessage(listMessages({ folderId, fromDate, toDate, subject })));
  }
  if (wanted.size) {
    await take(await listAtTimes(folderId, [...wanted.values()]));
  }
  return found;
}
