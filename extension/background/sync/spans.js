// Thunderbird 140 cannot sort a list, so folders are searched for one span of time after another.

import { firstPage, listMessages } from "../thunderbird/lists.js";

const DAY_MS = 86_400_000;
const SPANS_IN_DAYS = Object.freeze([14, 120, 730]);
// Each probe goes through a whole folder, so only one of them is large.
const PROBED = 12;
const MIDDLING = 2000;

/** @typedef {{fromDate?: Date, toDate?: Date}} Span */

/**
 * Newest first. The last has no `fromDate`.
 *
 * @param {{id: string, count: number}[]} folders Those that mail is filed in.
 * @returns {Promise<Span[]>}
 */
export async function spansFor(folders) {
  const filed = folders.toSorted((a, b) => b.count - a.count);
  const middling = filed.filter(({ count }) => count < MIDDLING).slice(0, PROBED);
  const newest = await newestTime([...new Set([...middling, ...filed.slice(0, 1)])].map(({ id }) => id));
  const starts = SPANS_IN_DAYS.map((days) => new Date(newest - days * DAY_MS));
  return [...starts, undefined].map((fromDate, number) => ({ fromDate, toDate: starts[number - 1] }));
}

/**
 * Roughly. In a mailbox that is in use, the first try is right.
 *
 * @param {string[]} folderIds
 */
async function newestTime(folderIds) {
  let [early, late] = [0, Date.now()];
  if (!folderIds.length || (await haveMailSince(folderIds, late - SPANS_IN_DAYS[1] * DAY_MS))) {
    return late;
  }
  while (late - early > SPANS_IN_DAYS[0] * DAY_MS) {
    const middle = (early + late) / 2;
    [early, late] = (await haveMailSince(folderIds, middle)) ? [middle, late] : [early, middle];
  }
  return late;
}

/**
 * One folder at a time, because the window stands still for a whole query.
 *
 * @param {string[]} folderIds
 * @param {number} time
 */
async function haveMailSince(folderIds, time) {
  for (const folderId of folderIds) {
    const list = listMessages({ folderId, fromDate: new Date(time), messagesPerPage: 1 });
    // If a folder has gone meanwhile, only the order of learning suffers.
    if ((await list.then(firstPage, () => [])).length) {
      return true;
    }
  }
  return false;
}
