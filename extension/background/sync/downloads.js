// Limits on what learning may fetch from a server. Thunderbird does not say which messages it holds
// offline, so every read from a remote account counts as a download.

import { memory, remember } from "../memory.js";

// Gmail locks an account that downloads 2,500 MB in a day, and the user needs most of that.
const DAILY_BYTES = 500e6;
// Old mail leaves some of each day to new mail, and its reading ends for good: the newest says most.
const DAILY_BACKLOG_BYTES = 400e6;
const BACKLOG_BYTES = 1000e6;
const LARGEST_REMOTE = 2e6;
const LARGEST = 30e6;

/**
 * @typedef {object} Download
 * @property {import("./state.js").FolderState} folder
 * @property {number} size
 * @property {boolean} isNew
 * @property {boolean} [isNeeded] It would go without its tag or its rule, as a letter with photographs would.
 */

function spent() {
  const day = new Date().toDateString();
  if (memory.downloads.day !== day) {
    memory.downloads = { ...memory.downloads, day, today: {} };
  }
  return memory.downloads;
}

/**
 * Whether the message may be read now, on another day, or never.
 *
 * @param {Download} message
 */
export function allowance({ folder: { account, isRemote }, size, isNew, isNeeded }) {
  if (size > (isRemote && !isNeeded ? LARGEST_REMOTE : LARGEST)) {
    return "never";
  }
  if (!isRemote) {
    return "now";
  }
  const { today, backlog } = spent();
  if (!isNew && (backlog[account] ?? 0) >= BACKLOG_BYTES) {
    return "never";
  }
  return (today[account] ?? 0) < (isNew ? DAILY_BYTES : DAILY_BACKLOG_BYTES) ? "now" : "later";
}

/** @param {Download} message */
export function countDownload({ folder: { account, isRemote }, size, isNew }) {
  // Offline, only stored mail can be read.
  if (isRemote && navigator.onLine) {
    const { today, backlog } = spent();
    today[account] = (today[account] ?? 0) + size;
    backlog[account] = (backlog[account] ?? 0) + (isNew ? 0 : size);
  }
}

export function saveDownloads() {
  return remember({ downloads: spent() });
}
