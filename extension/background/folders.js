// Tells the host which folders exist. The host decides which of them mail may be filed in.

import { request } from "./host.js";

/**
 * @typedef {object} Destination
 * @property {string} key Thunderbird's folder id.
 * @property {string} path
 * @property {string} account
 * @property {number} messages
 * @property {number} provisional
 * @property {number | null} listed
 */

/** @type {Map<string, MailAccount>} */
export const accounts = new Map();
/** @type {Set<string>} */
export const destinationIds = new Set();

/** @type {[string, string][]} */
const renames = [];
let shared = Promise.resolve();

/**
 * @param {string} before
 * @param {string} after
 */
export function noteRename(before, after) {
  renames.push([before, after]);
}

/** Calls take turns, so that an older list of folders never replaces a newer one. */
export function shareFolders() {
  shared = shared.then(send, send);
  return shared;
}

/** @returns {Promise<Destination[]>} */
export async function listDestinations() {
  const destinations = [];
  for (let offset = 0; offset !== null; ) {
    const page = await request("status", { offset });
    destinations.push(...page.folders);
    offset = page.next;
  }
  return destinations;
}

async function send() {
  const list = await messenger.accounts.list(true);
  accounts.clear();
  list.forEach((account) => accounts.set(account.id, account));
  // Newsgroups and feeds take no filed mail. A folder that refuses mail, such as a mere parent on IMAP, is as good
  // as virtual.
  const refusing = new Set((await messenger.folders.query({ canAddMessages: false })).map(({ id }) => id));
  const folders = list
    .flatMap((account) => (["nntp", "rss"].includes(account.type) ? [] : describe(account.rootFolder, "")))
    .map((folder) => ({ ...folder, virtual: folder.virtual || refusing.has(folder.key) }));
  const applied = [...renames];
  await request("set_folders", {
    folders,
    own_addresses: Object.fromEntries(list.map(({ id, identities }) => [id, identities.map(({ email }) => email)])),
    renamed: Object.fromEntries(folders.map(({ key }) => [formerId(key, applied), key]).filter(([a, b]) => a !== b)),
  });
  renames.splice(0, applied.length);
  const destinations = await listDestinations();
  destinationIds.clear();
  destinations.forEach(({ key }) => destinationIds.add(key));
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
 * @returns {{key: string, path: string, account?: string, special_use: string[], virtual: boolean}[]}
 */
function describe(parent, prefix) {
  return (parent.subFolders ?? []).flatMap((folder) => {
    // Built from names, because IMAP paths are encoded.
    const path = prefix + folder.name;
    const { id: key, accountId: account, specialUse, isVirtual } = folder;
    return [{ key, path, account, special_use: specialUse, virtual: isVirtual }, ...describe(folder, `${path}/`)];
  });
}
