// Tags new mail, and files it where the user has allowed that.

import { keyOf } from "../common/messages.js";
import { allowance, countDownload } from "./downloads.js";
import { shareFolders, wasSynced, watched } from "./folders.js";
import { request } from "./host.js";
import { memory } from "./memory.js";
import { asStandIn, readOrStandIn } from "./messages.js";
import { currentSettings } from "./settings.js";
import { applyTag } from "./tags.js";

const READ_SECONDS = 5;

/** @typedef {"delivered" | "found" | "moved"} How Announced by Thunderbird, found in a listing, or moved here. */

let latest = Promise.resolve();

/**
 * @param {MessageHeader[]} headers
 * @param {How} how
 * @param {Promise<void>} taught Resolves when the host knows of all that the user did before.
 */
export function considerArrivals(headers, how, taught = Promise.resolve()) {
  const considered = latest.then(() => consider(headers, how, taught));
  // A failure of the host is reported where it happens, and the folder is then listed again.
  latest = considered.catch(() => {});
  return considered;
}

/**
 * @param {MessageHeader[]} headers
 * @param {How} how
 * @param {Promise<void>} taught
 */
async function consider(headers, how, taught) {
  const { tagging_since: tagging, automatic } = await currentSettings();
  const since = 1000 * Math.min(tagging ?? Infinity, ...Object.values(automatic));
  if (!headers.length || since === Infinity || memory.learning === "stopped") {
    return;
  }
  if (!watched.size) {
    await shareFolders();
  }
  // Thunderbird announces all old unread mail at a folder's first sync.
  const isAnnounced = (/** @type {MessageHeader} */ { folder }) => how === "delivered" && wasSynced(folder?.id ?? "");
  const fresh = headers.filter((header) => {
    const start = Math.max(since, (memory.accountsSince[header.folder?.accountId ?? ""] ?? 0) - 1000);
    return watched.has(header.folder?.id ?? "") && (isAnnounced(header) || header.date.getTime() >= start);
  });
  /** @type {{unseen: number[]}} */
  const { unseen } = fresh.length ? await request("unseen", { keys: fresh.map(keyOf) }) : { unseen: [] };
  for (const header of unseen.map((position) => fresh[position])) {
    await handle(header, how, isAnnounced(header), taught);
  }
}

/**
 * @param {MessageHeader} header
 * @param {How} how
 * @param {boolean} announced
 * @param {Promise<void>} taught
 */
async function handle(header, how, announced, taught) {
  const { id: folder = "", accountId: account = "" } = header.folder ?? {};
  const download = { account, size: header.size, isNew: true };
  // The host moves nothing that it knows only by a stand-in, so what someone has moved here stays here.
  const isRead = how !== "moved" && allowance(download) === "now";
  if (isRead && how === "found") {
    countDownload(download);
  }
  const message = isRead ? await readOrStandIn(header, READ_SECONDS) : asStandIn(header);
  const ask = () => request("arrived", { folder, account, message, announced });
  const first = await ask();
  // An undo that forbids this move may still be waiting behind a refit.
  const { tag, move } = first.move ? await taught.then(ask) : first;

  // A filter may have tagged or moved it since the event.
  const now = await messenger.messages.get(header.id).catch(() => null);
  if (!now || now.folder?.id !== folder) {
    return;
  }
  await applyTag(now, now.junk ? null : tag, false);
  if (move && !now.junk) {
    await request("log_move", { key: message.key, source: folder, folder: move.key, probability: move.probability });
    await messenger.messages
      .move([now.id], move.key, { isUserAction: false })
      .catch(() => request("drop_move", { key: message.key }));
  }
}
