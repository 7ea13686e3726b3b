// Brings mail back: for the log, and after a stray key.

import { keyOf, traceOf } from "../../common/keys.js";
import { request } from "../host/port.js";
import { mailbox } from "../sync/mailbox.js";
import { findMessages, findSoon } from "../thunderbird/lists.js";
import { changeMessage, moveMessages } from "../thunderbird/messages.js";
import { visitFolder } from "../thunderbird/windows.js";
import { inTurn, sleep } from "../time.js";
import { explained } from "./filing.js";
import { noteInLog, passLogOn } from "./log.js";

// Thunderbird sends a move to an IMAP server half a second later. A move back that comes before its answer is lost.
export const SERVER_MS = 1200;
const SERVER_TRIES = 3;

/**
 * @typedef {object} Way
 * @property {string} from
 * @property {string} to
 * @property {number} movedAt When the messages came to `from`.
 * @property {string[]} [unread] The traces of those that are to be unread again.
 */

/**
 * @param {string | null} id With none, the newest entry that no undo has been asked for.
 * @returns {Promise<{back: number, all: number} | null>}
 */
export function undo(id) {
  return inTurn("undo", async () => {
    await passLogOn();
    const { entry } = await request("to_undo", { entry: id });
    if (!entry) {
      return null;
    }
    let back = 0;
    for (const step of entry.steps.toReversed()) {
      back += await undoStep(step, entry.time);
    }
    await noteInLog({ ...entry, brought_back: back });
    return { back, all: entry.steps.flatMap(({ traces }) => traces).length };
  });
}

/**
 * @param {Host.Step} step
 * @param {number} time In seconds.
 * @returns {Promise<number>} How many of its messages are as they were before.
 */
export async function undoStep({ source, folder, is_copy: isCopy, traces, marked_read: unread }, time) {
  const { folders } = await mailbox.tree();
  if (![source, folder].every((key) => folders.some((existing) => existing.key === key))) {
    return 0;
  }
  // Gmail's All Mail keeps what is moved out of it.
  const staysListed = !isCopy && mailbox.state(source).entry?.role === "view";
  const atSource = staysListed ? [] : tracesOf(await findMessages(source, traces));
  const way = { from: folder, to: source, movedAt: time * 1000, unread };
  const returned = await moveBack(without(traces, atSource), way);
  if (!isCopy) {
    return atSource.length + returned;
  }
  // A copy is never deleted. On Gmail, the account's own Trash would take the original too.
  const trash = folders.find(({ on_server: onServer, special_use: uses }) => !onServer && uses.includes("trash"));
  return returned + (trash ? await moveBack(atSource, { ...way, to: trash.key }) : 0);
}

/**
 * @param {string[]} traces
 * @param {Way} way
 * @returns {Promise<number>} How many have arrived.
 */
async function moveBack(traces, way) {
  const mostTries = mailbox.state(way.from).isRemote ? SERVER_TRIES : 1;
  let left = traces;
  for (let tries = 0; tries < mostTries && left.length; tries++) {
    const trying = explained("problemMove", tryToMoveBack(left, way, tries));
    left = without(left, await (tries + 1 < mostTries ? trying.catch(() => []) : trying));
  }
  return traces.length - left.length;
}

/**
 * @param {string[]} traces
 * @param {Way} way
 * @param {number} tries How often it has been tried before.
 * @returns {Promise<string[]>} The traces of those that have arrived.
 */
export async function tryToMoveBack(traces, { from, to, movedAt, unread = [] }, tries) {
  if (mailbox.state(from).isRemote) {
    await sleep(movedAt + SERVER_MS - Date.now());
    // In a folder that was never opened, the message is a placeholder that cannot be moved.
    await (tries > 0 && visitFolder(from, SERVER_MS * tries));
  }
  const found = await findSoon(from, traces);
  const wereUnread = new Set(unread);
  for (const { id } of found.filter((header) => wereUnread.has(traceOf(keyOf(header))))) {
    await changeMessage(id, { read: false });
  }
  // As a user's action, the move would only cancel the first in Thunderbird's list, and not on the server.
  await moveMessages(
    found.map(({ id }) => id),
    to,
    { isUserAction: false },
  );
  return tracesOf(await findSoon(to, tracesOf(found)));
}

/** @param {MessageHeader[]} headers */
function tracesOf(headers) {
  return headers.map(keyOf).map(traceOf);
}

/**
 * @param {string[]} traces
 * @param {string[]} taken Each takes one away, since copies of a message share their trace.
 */
function without(traces, taken) {
  const left = Map.groupBy(taken, (trace) => trace);
  return traces.filter((trace) => !left.get(trace)?.pop());
}
