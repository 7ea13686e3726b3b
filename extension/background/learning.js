// Compares folders with what the host knows, and teaches it the difference.

import { reportOf } from "../common/problem.js";
import { destinationIds, listDestinations, shareFolders } from "./folders.js";
import { request } from "./host.js";
import { keyOf, pages } from "./messages.js";
import { progress, reportProgress } from "./progress.js";
import { teachAddresses, teachText } from "./teaching.js";

/** Folders to list even if their count is as it was. */
const doubted = new Set();
/** Folders listed since the start. Events keep these up to date. */
const followed = new Set();
/** @type {string | null} */
let listing = null;
let wanted = false;
let rebuild = false;
let running = false;

/** Learns whatever is new. If learning is under way, another round follows it. */
export async function learnFolders() {
  wanted = true;
  if (running) {
    return;
  }
  running = true;
  try {
    while (wanted) {
      wanted = false;
      await learnOnce();
    }
    reportProgress({ phase: "idle", problem: null });
  } catch (error) {
    reportFailure(error);
  } finally {
    running = false;
    listing = null;
  }
}

/** @param {Iterable<string>} folderIds */
export function retrain(folderIds = destinationIds) {
  for (const id of folderIds) {
    doubted.add(id);
  }
  rebuild = true;
  learnFolders();
}

/**
 * A listing that was under way when messages came or went may be wrong about them.
 *
 * @param {string} folderId
 */
export function noteChange(folderId) {
  if (folderId === listing) {
    doubted.add(folderId);
    wanted = true;
  }
}

/**
 * A folder that Thunderbird had not synced or indexed fills with no event for its messages.
 *
 * @param {string} folderId
 */
export function isUnlisted(folderId) {
  return destinationIds.has(folderId) && !followed.has(folderId);
}

/** @param {unknown} error */
export function reportFailure(error) {
  // Events were missed, so counts must be compared again.
  followed.clear();
  reportProgress({ phase: "idle", problem: reportOf(error) });
}

export function resumeAfterFailure() {
  if (progress.problem) {
    learnFolders();
  }
}

async function learnOnce() {
  await shareFolders();
  const stale = await findStaleFolders();
  const total = stale.reduce((sum, { count }) => sum + count, 0);
  reportProgress({ phase: total ? "listing" : "idle", done: 0, total, problem: null });

  /** @type {Map<string, MessageHeader>} */
  const unread = new Map();
  for (const { id, count } of stale) {
    try {
      await listFolder(id, count, unread);
    } catch (error) {
      // A folder that was renamed or deleted meanwhile is no failure: its event starts another round.
      await shareFolders();
      if (destinationIds.has(id)) {
        throw error;
      }
    }
  }
  listing = null;

  if (unread.size) {
    reportProgress({ phase: "reading", done: 0, total: unread.size });
    const newestFirst = [...unread.values()].sort((a, b) => b.date.getTime() - a.date.getTime());
    await teachText(newestFirst, (done) => reportProgress({ done }));
  }
  if (total || rebuild) {
    reportProgress({ phase: "settling", done: 1, total: 1 });
  }
  const settling = request("settle", { rebuild });
  rebuild = false;
  await settling;
}

async function findStaleFolders() {
  const stale = [];
  for (const { key: id, listed, provisional } of await listDestinations()) {
    if (followed.has(id) && !doubted.has(id)) {
      continue;
    }
    // This rejects for an mbox with no index, and -1 means that Thunderbird does not know.
    const info = await messenger.folders.getFolderInfo(id).catch(() => null);
    const count = Math.max(info?.totalMessageCount ?? 0, 0);
    if (doubted.has(id) || (count && (provisional || count !== listed))) {
      stale.push({ id, count });
    } else if (count) {
      followed.add(id);
    }
  }
  return stale;
}

/**
 * @param {string} id
 * @param {number} count
 * @param {Map<string, MessageHeader>} unread Gains the messages whose text is wanted.
 */
async function listFolder(id, count, unread) {
  listing = id;
  doubted.delete(id);
  const keys = [];
  for await (const page of pages(await messenger.messages.list(id))) {
    keys.push(...page.map(keyOf));
    for (const header of await teachAddresses(id, page)) {
      unread.set(keyOf(header), header);
    }
    reportProgress({ done: Math.min(progress.done + page.length, progress.total) });
  }
  // A folder that is not synced lists as empty, so an empty list never means that its mail is gone.
  if (keys.length) {
    await request("keep_only", { folder: id, keys, listed: count });
    followed.add(id);
  }
}
