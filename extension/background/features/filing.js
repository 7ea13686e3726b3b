// Moves and copies messages for the user.

import { Problem } from "../../common/problem.js";
import { text } from "../../common/text.js";
import { mailbox } from "../sync/mailbox.js";
import { createFolder, isReadOnly } from "../thunderbird/folders.js";
import { findMessages } from "../thunderbird/lists.js";
import { archiveMessages, moveMessages } from "../thunderbird/messages.js";

/** @typedef {{account: string, parent: string | null, names: string[]}} Place Where to create a folder. */

/**
 * @param {string} message
 * @param {...string} values
 */
function refusal(message, ...values) {
  return new Problem({ code: "refused", message: text(message, ...values) });
}

/**
 * @template T
 * @param {string} message
 * @param {Promise<T>} work
 */
function explained(message, work) {
  return work.catch((error) => Promise.reject(refusal(message, error.message)));
}

/** @param {MessageHeader[]} headers */
async function refuseIfReadOnly(headers) {
  for (const [id, [{ folder }]] of Map.groupBy(headers, (header) => header.folder?.id)) {
    if (id && (await isReadOnly(id))) {
      throw refusal("problemReadOnly", folder?.name ?? "");
    }
  }
}

/**
 * Those that are in the folder already stay as they are.
 *
 * @param {MessageHeader[]} headers
 * @param {string | Place} destination A folder's id, or where to create one.
 * @param {boolean} copy
 */
export async function file(headers, destination, copy = false) {
  const moving = headers.filter(({ folder }) => folder?.id !== destination);
  if (!copy) {
    await refuseIfReadOnly(moving);
  }
  const folderId = typeof destination === "string" ? destination : await create(destination);
  const { unreachable } = await mailbox.tree();
  if (unreachable.includes(folderId)) {
    throw refusal("problemSlash");
  }
  const ids = moving.map(({ id }) => id);
  await explained("problemMove", moveMessages(ids, folderId, { copy, isUserAction: true }));
}

/** @param {MessageHeader[]} headers */
export async function archive(headers) {
  await refuseIfReadOnly(headers);
  if (!(await explained("problemMove", archiveMessages(headers.map(({ id }) => id))))) {
    throw refusal("problemArchive");
  }
}

/**
 * @param {string[]} keys
 * @param {string} from
 * @param {string} to
 * @returns {Promise<number>} How many were still there to move.
 */
export async function moveBack(keys, from, to) {
  const found = await explained("problemMove", findMessages(from, keys));
  if (found.length) {
    await file(found, to);
  }
  return found.length;
}

/**
 * @param {Place} place
 * @returns {Promise<string>} The id of the innermost new folder.
 */
async function create({ account, parent, names }) {
  const { accounts, unreachable } = await mailbox.tree();
  let id = parent ?? accounts.find((one) => one.id === account)?.rootId ?? "";
  if (unreachable.includes(id)) {
    throw refusal("problemSlash");
  }
  try {
    for (const name of names) {
      const created = await explained("problemCreate", createFolder(id, name));
      if (!created) {
        throw refusal(name.includes(".") ? "problemCreateDot" : "problemCreateRefused", name);
      }
      id = created;
    }
  } finally {
    mailbox.noteFoldersChanged();
  }
  return id;
}
