// Accounts and folders.

import { sleep, withTimeout } from "../time.js";

/**
 * @typedef {Required<Host.FolderInfo>} Folder
 *
 * @typedef {object} Account
 * @property {string} id
 * @property {string} name
 * @property {string} rootId
 * @property {string[]} addresses
 * @property {boolean} isListed In Thunderbird's first moments, an account lists no folder at all.
 *
 * @typedef {object} Tree
 * @property {Account[]} accounts
 * @property {Folder[]} folders
 * @property {string[]} unreachable The ids of folders that Thunderbird lists, and then cannot find by that id.
 */

const DISCOVERY_MS = 5000;
const CREATE_SECONDS = 8;
// Newsgroups and feeds take no filed mail.
const NO_MAIL_TYPES = Object.freeze(["nntp", "rss"]);
const LOCAL_TYPES = Object.freeze(["local", "none", "pop3", "rss"]);

/** @returns {Promise<Tree>} */
export async function listTree() {
  let list = await messenger.accounts.list(true);
  while (!list.every(isListed) && performance.now() < DISCOVERY_MS) {
    await sleep(200);
    list = await messenger.accounts.list(true);
  }
  // A folder that refuses mail, such as a mere parent on IMAP, is as good as virtual.
  const refusing = new Set((await messenger.folders.query({ canAddMessages: false })).map(({ id }) => id));
  /** @type {Tree} */
  const tree = { accounts: list.map(describeAccount), folders: [], unreachable: [] };

  /**
   * @param {MailFolder} parent
   * @param {string[]} above Names, because IMAP paths are encoded.
   * @param {boolean} onServer
   */
  const addChildren = (parent, above, onServer) => {
    for (const folder of parent.subFolders ?? []) {
      const { id: key, accountId: account = "", specialUse, isVirtual } = folder;
      const names = [...above, folder.name];
      // A local folder's id has its name unescaped, so Thunderbird takes a slash in it for a subfolder.
      const isUnreachable = !onServer && names.some((name) => name.includes("/"));
      tree.unreachable.push(...(isUnreachable ? [key] : []));
      const virtual = isVirtual || isUnreachable || refusing.has(key);
      tree.folders.push({ key, path: names.join("/"), account, special_use: specialUse, virtual, on_server: onServer });
      addChildren(folder, names, onServer);
    }
  };
  for (const { type, rootFolder } of list.filter(({ type }) => !NO_MAIL_TYPES.includes(type))) {
    addChildren(rootFolder, [], !LOCAL_TYPES.includes(type));
  }
  return tree;
}

/** @returns {Promise<Record<string, string[]>>} By account. */
export async function ownAddresses() {
  const accounts = (await messenger.accounts.list(false)).map(describeAccount);
  return Object.fromEntries(accounts.map(({ id, addresses }) => [id, addresses]));
}

/** @param {MailAccount} account */
function isListed({ type, rootFolder }) {
  return NO_MAIL_TYPES.includes(type) || Boolean(rootFolder.subFolders?.length);
}

/** @param {MailAccount} account */
function describeAccount(account) {
  const { id, name, rootFolder, identities } = account;
  const addresses = identities.map(({ email }) => email ?? "");
  return { id, name, rootId: rootFolder.id, addresses, isListed: isListed(account) };
}

/** The ids of all folders that hold messages of their own. */
export async function realFolderIds() {
  return (await messenger.folders.query({ isRoot: false, isVirtual: false })).map(({ id }) => id);
}

/**
 * This opens the folder's index.
 *
 * @param {string} folderId
 */
export async function countMessages(folderId) {
  // It rejects for an mbox with no index, and -1 means that Thunderbird does not know.
  const info = await messenger.folders.getFolderInfo(folderId).catch(() => null);
  return info && info.totalMessageCount >= 0 ? info.totalMessageCount : null;
}

/**
 * Thunderbird copies what it cannot move, and reports success.
 *
 * @param {string} folderId
 */
export async function isReadOnly(folderId) {
  const capabilities = await messenger.folders.getFolderCapabilities(folderId).catch(() => null);
  return capabilities?.canDeleteMessages === false;
}

/**
 * If a server refuses the name, `folders.create` does not reject. It waits, and gives the next folder that anyone makes.
 *
 * @param {string} parentId
 * @param {string} name
 * @returns {Promise<string | null>} The new folder's id, or null if no folder of that name has appeared.
 */
export async function createFolder(parentId, name) {
  const noAnswer = new Error();
  try {
    const created = await withTimeout(messenger.folders.create(parentId, name), CREATE_SECONDS, () => noAnswer);
    return created.name.normalize() === name.normalize() ? created.id : null;
  } catch (error) {
    if (error === noAnswer) {
      return null;
    }
    throw error;
  }
}

/**
 * @param {object} listeners
 * @param {(before: string, after: string) => void} listeners.renamed Also for a folder that was moved.
 * @param {() => void} listeners.changed For any other change of the folders, accounts or identities.
 * @param {(folderId: string) => void} listeners.recounted
 * @param {(folderId: string) => void} listeners.opened
 */
export function onFolderEvents({ renamed, changed, recounted, opened }) {
  const { accounts, folders, identities, mailTabs } = messenger;
  for (const event of [folders.onRenamed, folders.onMoved]) {
    event.addListener((before, after) => renamed(before.id, after.id));
  }
  for (const { onCreated, onDeleted, onUpdated } of [folders, accounts, identities]) {
    [onCreated, onDeleted, onUpdated].forEach((event) => event.addListener(changed));
  }
  folders.onCopied.addListener(changed);
  onRecounted(recounted);
  mailTabs.onDisplayedFolderChanged.addListener((_, folder) => folder && opened(folder.id));
}

/** @param {(folderId: string) => void} listener */
export function onRecounted(listener) {
  messenger.folders.onFolderInfoChanged.addListener(({ id }, info) => "totalMessageCount" in info && listener(id));
}
