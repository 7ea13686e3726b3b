// Listing messages.

import { keyOf, traceOf } from "../../common/keys.js";
import { askUntil } from "../time.js";

// Thunderbird's window stands still while it fills a page, for 1 to 4 ms a message. Its own pages hold 100.
const PAGE = 25;
// Each search goes through the whole folder, but passing over a message costs a three-hundredth of listing it.
const MOST_SEARCHES = 12;
const UNTIL_LISTED = { tries: 20, pauseMs: 50 };

/** @param {MessageQuery} query */
export function listMessages(query) {
  // Paging by time would set a timer for every message.
  return messenger.messages.query({ messagesPerPage: PAGE, autoPaginationTimeout: 0, ...query });
}

/**
 * @param {MessageList} list
 * @param {number} least Shorter pages are joined.
 * @returns {AsyncGenerator<MessageHeader[]>}
 */
export async function* pages(list, least = 0) {
  let page = list.messages;
  try {
    while (list.id) {
      if (page.length >= least) {
        yield page;
        page = [];
      }
      list = await messenger.messages.continueList(list.id);
      page = [...page, ...list.messages];
    }
    yield page;
  } finally {
    // A list that nobody reads any more would go on filling itself.
    if (list.id) {
      await messenger.messages.abortList(list.id).catch(() => {});
    }
  }
}

/** @param {MessageList} list The rest is not listed. */
export async function firstPage(list) {
  for await (const page of pages(list)) {
    return page;
  }
  return [];
}

/** @param {MessageList | Promise<MessageList>} list */
export async function everyMessage(list) {
  return (await Array.fromAsync(pages(await list))).flat();
}

/**
 * The messages with these dates, and some of those between them.
 *
 * @param {string} folderId
 * @param {number[]} times In seconds.
 */
export async function listAtTimes(folderId, times) {
  const sorted = [...new Set(times)].sort((a, b) => a - b);
  const gapBefore = (/** @type {number} */ at) => (at ? sorted[at] - sorted[at - 1] : Infinity);
  const afterWidestGaps = [...sorted.keys()].sort((a, b) => gapBefore(b) - gapBefore(a)).slice(0, MOST_SEARCHES);
  const starts = afterWidestGaps.sort((a, b) => a - b);
  const listed = [];
  for (const [span, start] of starts.entries()) {
    const last = (starts[span + 1] ?? sorted.length) - 1;
    const [fromDate, toDate] = [sorted[start], sorted[last]].map((time) => new Date(time * 1000));
    listed.push(await everyMessage(listMessages({ folderId, fromDate, toDate })));
  }
  return listed.flat();
}

/**
 * Finds messages again after a move has given them new ids.
 *
 * @param {string} folderId
 * @param {string[]} traces
 * @returns {Promise<MessageHeader[]>} One for each time that a trace is given.
 */
export async function findMessages(folderId, traces) {
  const wanted = Map.groupBy(traces, (trace) => trace);
  const listed = await listAtTimes(folderId, traces.map(parseFloat));
  return listed.filter((header) => wanted.get(traceOf(keyOf(header)))?.pop());
}

/**
 * On IMAP, a message is listed a moment after its move.
 *
 * @param {string} folderId
 * @param {string[]} traces
 */
export function findSoon(folderId, traces) {
  const giveUpAt = Date.now() + UNTIL_LISTED.tries * UNTIL_LISTED.pauseMs;
  const isEnough = (/** @type {unknown[]} */ found) => found.length === traces.length || Date.now() > giveUpAt;
  return askUntil(() => findMessages(folderId, traces), isEnough, UNTIL_LISTED);
}
