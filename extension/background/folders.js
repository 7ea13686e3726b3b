// Tells the host which folders exist. The host decides which of them are read, and which take filed mail.

import { doubtRenamed } from "./doubts.js";
import { request } from "./host.js";
import { memory, recalled, remember } from "./memory.js";

/**
 * @typedef {object} Folder
 * @property {string} key Thunderbird's folder id.
 * @property {string} path
 * @property {string} account
 * @property {string[]} special_use
 * @property {boolean} virtual
 *
 * @typedef {object} FolderStatus
 * @property {string} key
 * @property {string} path
 * @property {string} account
 * @property {"filing" | "inbox" | "sent" | "archive"} role
 * @property {number} messages
 * @property {number} provisional
 * @property {number} outdated
 * @property {number} skipped
 */

/** @type {Map<string, MailAccount>} */
export const accounts = new Map();
/** @type {Map<string, FolderStatus>} The folders that are read, as the host last described them. */
export const watched = new Map();

const FIRST_SYNC_MS = 10_000;
const DISCOVERY_MS = 5000;
const NO_MAIL_TYPES = ["nntp", "rss"];
const LOCAL_TYPES = ["local", "none", "pop3", "rss"];

/** @type {Promise<Folder[]> | null} */
let listed = null;
let shared = Promise.resolve();
let outOfDate = true;
/** @type {Map<string, number>} When the host was first seen to know mail in each folder. */
const filledSince = new Map();

/** @param {string} folderId */
export function wasSynced(folderId) {
  return Date.now() - (filledSince.get(folderId) ?? Infinity) > FIRST_SYNC_MS;
}

/** @param {string | undefined} accountId */
export function isRemote(accountId) {
  return !LOCAL_TYPES.includes(accounts.get(accountId ?? "")?.type ?? "local");
}

export function noteFoldersChanged() {
  listed = null;
  outOfDate = true;
}

/**
 * @param {string} before
 * @param {string} after
 */
export async function noteRename(before, after) {
  noteFoldersChanged();
  await recalled;
  // Moving an IMAP folder is reported as a rename and as a move.
  if (memory.renames.at(-1)?.join() !== [before, after].join()) {
    await remember({ renames: [...memory.renames, [before, after]] });
  }
}

/** Every real folder of every account. It needs no host. */
export function allFolders() {
  listed ??= listFolders().catch((error) => {
    listed = null;
    throw error;
  });
  return listed;
}

/** Calls take turns, so that an older list of folders never replaces a newer one. */
export function shareFolders() {
  shared = shared.then(sendIfChanged, sendIfChanged);
  return shared;
}

/** @returns {Promise<{folders: FolderStatus[], messages: number}>} */
export async function askStatus() {
  const status = await request("status");
  const since = watched.size ? Date.now() : 0;
  watched.clear();
  for (const folder of status.folders) {
    watched.set(folder.key, folder);
    if (folder.messages && !filledSince.has(folder.key)) {
      filledSince.set(folder.key, since);
    }
  }
  return status;
}

/** @param {MailAccount} account */
const isUndiscovered = ({ type, rootFolder }) => !NO_MAIL_TYPES.includes(type) && !rootFolder.subFolders?.length;

/** In Thunderbird's first moments, an account lists no folder at all. */
async function discoveredAccounts() {
  for (;;) {
    const list = await messenger.accounts.list(true);
    if (!list.some(isUndiscovered) || performance.now() > DISCOVERY_MS) {
      return list;
    }
    await new Promise((resolve) => setTimeout(resolve, 200));
  }
}

async function listFolders() {
  const list = await discoveredAccounts();
  accounts.clear();
  list.forEach((account) => accounts.set(account.id, account));
  // Newsgroups and feeds take no filed mail. A folder that refuses mail, such as a mere parent on IMAP, is as good
  // as virtual.
  const refusing = new Set((await messenger.folders.query({ canAddMessages: false })).map(({ id }) => id));
  return list
    .flatMap((account) => (NO_MAIL_TYPES.includes(account.type) ? [] : describe(account.rootFolder, "")))
    .map((folder) => ({ ...folder, virtual: folder.virtual || refusing.has(folder.key) }));
}

async function sendIfChanged() {
  await recalled;
  if (outOfDate && memory.learning !== "stopped") {
    outOfDate = false;
    await send().catch((error) => {
      outOfDate = true;
      throw error;
    });
  }
}

async function send() {
  const folders = await allFolders();
  const applied = memory.renames;
  const renamed = folders.map(({ key }) => [formerId(key, applied), key]).filter(([before, now]) => before !== now);
  const addresses = [...accounts].map(([id, { identities }]) => [id, identities.map(({ email }) => email ?? "")]);
  await request("set_folders", {
    folders,
    unlisted_accounts: [...accounts.values()].filter(isUndiscovered).map(({ id }) => id),
    own_addresses: Object.fromEntries(addresses),
    renamed: Object.fromEntries(renamed),
  });
  const doubted = new Set(Object.keys(memory.doubted));
  doubtRenamed(
    renamed.filter(([before, key]) => doubted.has(before) || isRemote(key.split(":")[0])).map(([, key]) => key),
  );
  const now = Date.now();
  await remember({
    renames: memory.renames.slice(applied.length),
    accountsSince: Object.fromEntries([...accounts.keys()].map((id) => [id, memory.accountsSince[id] ?? now])),
  });
  await askStatus();
}

/**
 * A folder's id is its path, so renaming a folder changes its children's ids too, with no event for them.
 *
 * @param {string} id
 * @param {[string, string][]} applied
 */
function formerId(id, applied) {
  return applied.reduceRight(
    (now, [before, after]) => (`${now}/`.startsWith(`${after}/`) ? before + now.slice(after.length) : now),
    id,
  );
}

/**
 * @param {MailFolder} parent
 * @param {string} prefix
 * @returns {Folder[]}
 */
function describe(parent, prefix) {
  return (parent.subFolders ?? []).flatMap((folder) => {
    // Built from names, because IMAP paths are encoded.
    const path = prefix + folder.name;
    const { id: key, accountId: account = "", specialUse, isVirtual } = folder;
    return [{ key, path, account, special_use: specialUse, virtual: isVirtual }, ...describe(folder, `${path}/`)];
  });
}
