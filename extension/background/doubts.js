// Folders whose count proves nothing, because events were lost. They are listed whole, even after a restart.

import { memory, recalled, remember } from "./memory.js";

/** @typedef {{isSynced: boolean}} Doubt An event shows that its folder was synced. */

/** @type {Map<string, number>} Events that are still being dealt with, by folder. */
const open = new Map();
/** @type {Map<string, Doubt>} */
const doubts = new Map();

const ready = recalled.then(() =>
  Object.entries(memory.doubted).forEach(([id, isSynced]) => doubts.has(id) || doubts.set(id, { isSynced })),
);

async function save() {
  await ready;
  const settled = [...doubts].map(([id, { isSynced }]) => [id, isSynced]);
  await remember({ doubted: Object.fromEntries([...[...open.keys()].map((id) => [id, true]), ...settled]) });
}

/**
 * @param {string[]} folderIds
 * @param {Promise<unknown>} work
 */
export async function doubtUntil(folderIds, work) {
  folderIds.forEach((id) => open.set(id, (open.get(id) ?? 0) + 1));
  save();
  try {
    await work;
  } catch (error) {
    folderIds.forEach((id) => doubts.set(id, { isSynced: doubts.get(id)?.isSynced ?? true }));
    throw error;
  } finally {
    for (const id of folderIds) {
      const left = (open.get(id) ?? 1) - 1;
      if (left) {
        open.set(id, left);
      } else {
        open.delete(id);
      }
    }
    save();
  }
}

/**
 * Thunderbird fetches a renamed IMAP folder afresh, with no event for what other clients have changed in it.
 *
 * @param {string[]} folderIds
 */
export function doubtRenamed(folderIds) {
  folderIds.forEach((id) => doubts.set(id, { isSynced: false }));
  save();
}

export async function currentDoubts() {
  await ready;
  return new Map(doubts);
}

/**
 * @param {string} folderId
 * @param {Doubt | undefined} doubt From `currentDoubts`, before the folder was listed. A later one stays.
 */
export function settleDoubt(folderId, doubt) {
  if (doubt && doubts.get(folderId) === doubt) {
    doubts.delete(folderId);
    save();
  }
}
