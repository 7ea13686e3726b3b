// Limits on what learning may fetch from a server. Thunderbird does not say which messages it holds
// offline, so every read from a remote account counts as a download.

import { accounts } from "./folders.js";

// Gmail locks an account that downloads 2,500 MB in a day, and the user needs most of that.
const DAILY_BYTES = 500e6;
const LARGEST_REMOTE = 2e6;
const LARGEST_LOCAL = 30e6;
const LOCAL_TYPES = ["local", "none", "pop3", "rss"];

/** @param {MessageHeader} header */
function remoteAccount(header) {
  const account = accounts.get(header.folder?.accountId ?? "");
  return account && !LOCAL_TYPES.includes(account.type) ? account.id : null;
}

/**
 * Such a message is learned from its addresses alone.
 *
 * @param {MessageHeader} header
 */
export function isTooLarge(header) {
  return header.size > (remoteAccount(header) ? LARGEST_REMOTE : LARGEST_LOCAL);
}

/**
 * Those of the messages that today's allowance covers. They are counted against it.
 *
 * @param {MessageHeader[]} headers
 */
export function withinAllowance(headers) {
  return navigator.locks.request("downloads", async () => {
    const today = new Date().toDateString();
    const fresh = { day: today, bytes: /** @type {Record<string, number>} */ ({}) };
    const { downloads } = await messenger.storage.local.get({ downloads: fresh });
    const { bytes } = downloads.day === today ? downloads : fresh;
    const allowed = headers.filter((header) => {
      const account = remoteAccount(header);
      if (!account) {
        return true;
      }
      const used = (bytes[account] ?? 0) + header.size;
      bytes[account] = Math.min(used, DAILY_BYTES);
      return used <= DAILY_BYTES;
    });
    await messenger.storage.local.set({ downloads: { day: today, bytes } });
    return allowed;
  });
}
