// Folders whose events may not have reached the host. They are listed whole, even after a restart.

import { memory, recalled, remember } from "./memory.js";

/** @type {Map<string, number>} Events that are still being dealt with, by folder. */
const open = new Map();
/** @type {Map<string, number>} Folders with a lost event. The number tells a later loss from an earlier. */
const lost = new Map();
let losses = 0;

const ready = recalled.then(() => memory.doubted.forEach((id) => lost.set(id, 0)));

async function save() {
  await ready;
  const synced = [...lost].filter(([, loss]) => loss >= 0).map(([id]) => id);
  await remember({ doubted: [...new Set([...open.keys(), ...synced])] });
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
    folderIds.forEach((id) => lost.set(id, ++losses));
    throw error;
  } finally {
    for (const id of folderIds) {
      const left = (open.get(id) ?? 1) - 1;
      void (left ? open.set(id, left) : open.delete(id));
    }
    save();
  }
}

export async function currentDoubts() {
  await ready;
  return new Map(lost);
}

/**
 * @param {string} folderId
 * @param {number | undefined} loss From `currentDoubts`, before the folder was listed.
 */
export function settleDoubt(folderId, loss) {
  if (lost.has(folderId) && lost.get(folderId) === loss) {
    lost.delete(folderId);
    save();
  }
}

/**
 * @param {string} before
 * @param {string} after
 */
export function renameDoubts(before, after) {
  for (const id of [...lost.keys(), ...open.keys()]) {
    if (`${id}/`.startsWith(`${before}/`)) {
      lost.delete(id);
      // Negative, because the renamed folder lists as empty until it is synced.
      lost.set(after + id.slice(before.length), -++losses);
    }
  }
  save();
}
