// Teaches the host as mail arrives, and as the user files, moves and deletes.

import { everyMessage, keyOf } from "../common/messages.js";
import { considerArrivals } from "./arrivals.js";
import { doubtUntil } from "./doubts.js";
import { allFolders, noteFoldersChanged, noteRename, shareFolders, watched } from "./folders.js";
import { request } from "./host.js";
import { compare, compareAfterSync, freshTextRead, reportFailure, settleWhenQuiet } from "./learning.js";
import { noteChange } from "./listing.js";
import { memory } from "./memory.js";
import { noLongerWanted, teachAddresses } from "./reading.js";
import { forgetSettings } from "./settings.js";

const FOLDER_PAUSE_MS = 500;
const COUNT_PAUSE_MS = 800;
const SYNC_MS = 4000;
// A larger batch is a folder's first sync, or a return from a long absence. Then only its dates say what is new.
const LARGEST_DELIVERY = 50;

/** Changes reach the host in the order they happened. */
let latest = Promise.resolve();
let foldersQuiet = Promise.resolve();
let folderTimer = 0;
let countTimer = 0;
const recounted = new Set();
const seen = new Set();

export function followMailbox() {
  const { accounts, folders, identities, mailTabs, messages } = messenger;
  messages.onMoved.addListener((before, after) => follow(after, before, "moved"));
  messages.onCopied.addListener((_, after) => follow(after, null, "moved"));
  messages.onNewMailReceived.addListener((_, arrived) => follow(arrived, null, "delivered"), true);
  messages.onDeleted.addListener((gone) => follow(null, gone, "moved"));

  for (const event of [folders.onRenamed, folders.onMoved]) {
    event.addListener((before, after) => {
      noteRename(before.id, after.id);
      foldersChanged();
    });
  }
  for (const { onCreated, onDeleted, onUpdated } of [folders, accounts, identities]) {
    [onCreated, onDeleted, onUpdated].forEach((event) => event.addListener(foldersChanged));
  }
  folders.onCopied.addListener(foldersChanged);
  // Mail that was sent, read on a phone or moved by another client comes with no event of its own.
  folders.onFolderInfoChanged.addListener(({ id }, info) => "totalMessageCount" in info && countChanged(id));
  mailTabs.onDisplayedFolderChanged.addListener(
    (_, folder) => folder && setTimeout(compareAfterSync, SYNC_MS, folder.id),
  );
}

/** Resolves when the host knows of every change so far, or after a moment if that takes longer. */
export function caughtUp() {
  return Promise.race([latest.then(freshTextRead), new Promise((resolve) => setTimeout(resolve, 300))]);
}

function foldersChanged() {
  noteFoldersChanged();
  // One rename on IMAP brings several events, and in between the folder has neither name.
  foldersQuiet = new Promise((resolve) => setTimeout(resolve, FOLDER_PAUSE_MS));
  clearTimeout(folderTimer);
  folderTimer = setTimeout(() => {
    // Learning may be busy for minutes, and a deleted folder must not be suggested meanwhile.
    shareFolders().then(() => {
      forgetSettings();
      compare();
    }, reportFailure);
  }, FOLDER_PAUSE_MS);
}

/** @param {string} id */
function countChanged(id) {
  recounted.add(id);
  clearTimeout(countTimer);
  countTimer = setTimeout(async () => {
    await latest;
    const ids = [...recounted];
    recounted.clear();
    compare(ids);
    noticeNewFolders(ids).catch(reportFailure);
  }, COUNT_PAUSE_MS);
}

/**
 * Thunderbird announces no folder that it finds on disk.
 *
 * @param {string[]} ids
 */
async function noticeNewFolders(ids) {
  (await allFolders()).forEach(({ key }) => seen.add(key));
  if (ids.some((id) => !seen.has(id))) {
    ids.forEach((id) => seen.add(id));
    foldersChanged();
  }
}

/**
 * @param {MessageList | null} arrived
 * @param {MessageList | null} left
 * @param {"moved" | "delivered"} how
 */
function follow(arrived, left, how) {
  const first = [arrived, left].flatMap((list) => list?.messages ?? []);
  const folderIds = [...new Set(first.map((header) => header.folder?.id ?? ""))];
  const isDelivery = how === "delivered" && !arrived?.id && first.length <= LARGEST_DELIVERY;
  const [coming, going] = [arrived, left].map(async (list) => (list ? everyMessage(list) : []));
  // Tagging does not wait for learning, which may be behind a refit.
  const earlier = latest;
  const handled = coming.then((headers) =>
    considerArrivals(headers, how === "moved" ? how : isDelivery ? how : "found", earlier),
  );
  const taught = Promise.all([coming, going, earlier]).then(([come, gone]) => teach(come, gone));
  latest = taught.catch(() => {});
  doubtUntil(folderIds, Promise.all([taught, handled])).then(settleWhenQuiet, reportFailure);
}

/**
 * @param {MessageHeader[]} arrived
 * @param {MessageHeader[]} left
 */
async function teach(arrived, left) {
  await foldersQuiet;
  await shareFolders();
  // Arrivals come first, so that the host keeps its record of a moved message and need not read it again.
  for (const [folder, headers] of byFolder(arrived)) {
    noteChange(folder, "arrived", headers.map(keyOf));
    for (let start = 0; start < headers.length; start += 100) {
      // A folder's first sync is old mail, which waits its turn.
      await teachAddresses(folder, headers.slice(start, start + 100), headers.length <= LARGEST_DELIVERY);
    }
    if (headers.length > LARGEST_DELIVERY) {
      compare([folder]);
    }
  }
  for (const [folder, headers] of byFolder(left)) {
    const keys = headers.map(keyOf);
    noteChange(folder, "left", keys);
    noLongerWanted(folder, keys);
    await request("forget", { folder, keys });
  }
}

/** @param {MessageHeader[]} headers */
function byFolder(headers) {
  const groups = Map.groupBy(memory.learning === "stopped" ? [] : headers, (header) => header.folder?.id ?? "");
  return [...groups].filter(([folder]) => watched.has(folder));
}
