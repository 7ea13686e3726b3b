// Teaches the host as the user files, moves and deletes.

import { destinationIds, noteRename, shareFolders } from "./folders.js";
import { request } from "./host.js";
import { isUnlisted, learnFolders, noteChange, reportFailure, resumeAfterFailure } from "./learning.js";
import { keyOf, pages } from "./messages.js";
import { teachAddresses, teachText } from "./teaching.js";

const FOLDER_PAUSE_MS = 500;
const QUIET_MS = 30_000;
const RETRY_MS = [2000, 15_000];

/** Changes reach the host in the order they happened. */
let latest = Promise.resolve();
/** Text is read apart from that, so that a large move does not hold up the next small one. */
const reading = new Set();
let folderTimer = 0;
let quietTimer = 0;

export function followMailbox() {
  const { accounts, folders, messages } = messenger;
  messages.onMoved.addListener((before, after) => follow(after, before));
  messages.onCopied.addListener((_, after) => follow(after, null));
  messages.onNewMailReceived.addListener((_, arrived) => follow(arrived, null));
  messages.onDeleted.addListener((gone) => follow(null, gone));

  for (const event of [folders.onRenamed, folders.onMoved]) {
    event.addListener((before, after) => {
      noteRename(before.id, after.id);
      foldersChanged();
    });
  }
  for (const event of [folders.onCreated, folders.onCopied, folders.onDeleted, folders.onUpdated]) {
    event.addListener(foldersChanged);
  }
  accounts.onCreated.addListener(foldersChanged);
  accounts.onDeleted.addListener(foldersChanged);
  folders.onFolderInfoChanged.addListener((folder, { totalMessageCount }) => {
    if (totalMessageCount && isUnlisted(folder.id)) {
      foldersChanged();
    }
  });
}

/** Resolves when the host knows of every change so far, or after a moment if that takes longer. */
export function caughtUp() {
  const taught = latest.then(() => Promise.all(reading));
  return Promise.race([taught, new Promise((resolve) => setTimeout(resolve, 300))]);
}

function foldersChanged() {
  // One rename on IMAP brings several events, and in between the folder has neither name.
  clearTimeout(folderTimer);
  folderTimer = setTimeout(() => {
    folderTimer = 0;
    // Learning may be busy for minutes, and a deleted folder must not be suggested meanwhile.
    shareFolders().then(learnFolders, reportFailure);
  }, FOLDER_PAUSE_MS);
}

/**
 * @param {MessageList | null} arrived
 * @param {MessageList | null} left
 */
function follow(arrived, left) {
  latest = latest.then(() => teach(arrived, left)).then(resumeAfterFailure, reportFailure);
  clearTimeout(quietTimer);
  quietTimer = setTimeout(learnFolders, QUIET_MS);
}

/**
 * @param {MessageList | null} arrived
 * @param {MessageList | null} left
 */
async function teach(arrived, left) {
  if (folderTimer || !destinationIds.size) {
    await shareFolders();
  }
  // Arrivals come first, so that the host keeps its record of a moved message and need not read it again.
  const unread = [];
  for await (const [folder, headers] of byDestination(arrived)) {
    unread.push(...(await teachAddresses(folder, headers)));
  }
  for await (const [folder, headers] of byDestination(left)) {
    await request("forget", { folder, keys: headers.map(keyOf) });
  }
  readText(unread, RETRY_MS);
}

/**
 * A message that was just moved on IMAP cannot be read until the server has numbered it.
 *
 * @param {MessageHeader[]} headers
 * @param {number[]} pauses
 */
async function readText(headers, [pause, ...later]) {
  const text = teachText(headers).catch(reportFailure);
  reading.add(text);
  const failed = await text;
  reading.delete(text);
  if (failed?.length && pause) {
    setTimeout(readText, pause, failed, later);
  }
}

/**
 * @param {MessageList | null} list
 * @returns {AsyncGenerator<[string, MessageHeader[]]>}
 */
async function* byDestination(list) {
  for await (const page of list ? pages(list) : []) {
    for (const [folder, headers] of Map.groupBy(page, (header) => header.folder?.id ?? "")) {
      if (destinationIds.has(folder)) {
        noteChange(folder);
        yield [folder, headers];
      }
    }
  }
}
