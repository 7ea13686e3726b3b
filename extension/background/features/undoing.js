// Brings mail back: for the log, and after a stray key.

import { keyOf, traceOf } from "../../common/keys.js";
import { request } from "../host/port.js";
import { mailbox } from "../sync/mailbox.js";
import { progress } from "../sync/progress.js";
import { findMessages, findSoon } from "../thunderbird/lists.js";
import { changeMessage, moveMessages } from "../thunderbird/messages.js";
import { visitFolder } from "../thunderbird/windows.js";
import { inTurn, sleep } from "../time.js";
import { explained } from "./filing.js";
import { noteInLog, passLogOn } from "./log.js";
import { inPortions } from "./portions.js";

// Thunderbird sends a move to an IMAP server half a second later. A move back that comes before its answer is lost.
export const SERVER_MS = 1200;
const SERVER_TRIES = 3;
// This many are found in any folder in a moment.
const LOOKED_FOR = 12;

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
    progress.isStopAsked = false;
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
  const way = { from: folder, to: source, movedAt: time * 1000, unread };
  const stillAtSource = async (/** @type {string[]} */ some) => tracesOf(await findMessages(source, some));
  if (isCopy) {
    const atSource = await stillAtSource(traces);
    // A copy is never deleted. On Gmail, the account's own Trash would take the original too.
    const trash = folders.find(({ on_server: onServer, special_use: uses }) => !onServer && uses.includes("trash"));
    const trashed = trash ? await moveBack(atSource, { ...way, to: trash.key }) : [];
    return trashed.length + (await moveBack(without(traces, atSource), way)).length;
  }
  // After Edit ▸ Undo on IMAP, a message is listed in both folders. Gmail's All Mail always keeps what is moved out.
  const isView = mailbox.state(source).entry?.role === "view";
  const looksFirst = traces.length <= LOOKED_FOR && !isView;
  const backAlready = looksFirst ? await stillAtSource(traces) : [];
  const missing = without(traces, [...backAlready, ...(await moveBack(without(traces, backAlready), way))]);
  const backUnseen = looksFirst || isView || progress.isStopAsked ? [] : await stillAtSource(missing);
  return traces.length - missing.length + backUnseen.length;
}

/**
 * @param {string[]} traces
 * @param {Way} way
 * @returns {Promise<string[]>} The traces of those that have arrived.
 */
async function moveBack(traces, way) {
  const mostTries = mailbox.state(way.from).isRemote ? SERVER_TRIES : 1;
  let left = traces;
  for (let tries = 0; tries < mostTries && left.length && !progress.isStopAsked; tries++) {
    const trying = explained("problemMove", tryToMoveBack(left, way, tries));
    left = without(left, await (tries + 1 < mostTries ? trying.catch(() => []) : trying));
  }
  return without(traces, left);
}

/**
 * @param {string[]} traces
 * @param {Way} way
 * @param {number} tries How often it has been tried before.
 * @returns {Promise<string[]>} The traces of those that have arrived.
 */
export async function tryToMoveBack(traces, { from, to, movedAt, unread = [] }, tries) {
  const { isRemote } = mailbox.state(from);
  if (isRemote) {
    await sleep(movedAt + SERVER_MS - Date.now());
    // In a folder that was never opened, the message is a placeholder that cannot be moved.
    await (tries > 0 && visitFolder(from, SERVER_MS * tries));
  }
  const wereUnread = new Set(unread);
  /** @type {string[]} */
  const moved = [];
  await inPortions(await findSoon(from, traces), async (headers) => {
    for (const { id } of headers.filter((header) => wereUnread.has(traceOf(keyOf(header))))) {
      await changeMessage(id, { read: false });
    }
    const ids = headers.map(({ id }) => id);
    // As a user's action, the move would only cancel the first in Thunderbird's list, and not on the server.
    await moveMessages(ids, to, { isUserAction: false });
    moved.push(...tracesOf(headers));
  });
  // Thunderbird reports success for a placeholder too. Finding all again would mean listing the whole folder.
  const sample = isRemote ? moved.slice(-LOOKED_FOR) : [];
  const arrived = tracesOf(await findSoon(to, sample));
  if (arrived.length === sample.length) {
    return moved;
  }
  return sample.length === moved.length ? arrived : tracesOf(await findMessages(to, moved));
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
