// Moves and copies messages for the user, and notes each step in the log.

import { keyOf, traceOf } from "../../common/keys.js";
import { tellingName } from "../../common/places.js";
import { Problem } from "../../common/problem.js";
import { text } from "../../common/text.js";
import { memory, recalled } from "../memory.js";
import { mailbox } from "../sync/mailbox.js";
import { createFolder, isReadOnly } from "../thunderbird/folders.js";
import { archiveMessages, changeMessage, moveMessages } from "../thunderbird/messages.js";
import { noteInLog } from "./log.js";
import { inPortions } from "./portions.js";

/**
 * @typedef {string | import("../../common/places.js").Place} Destination A folder's id, or where to create one.
 * @typedef {{headers: MessageHeader[], destination: Destination, copy?: boolean}} Move
 */

/**
 * @param {string} message
 * @param {...string} values
 */
export function refusal(message, ...values) {
  return new Problem({ code: "refused", message: text(message, ...values) });
}

/**
 * @template T
 * @param {string} message
 * @param {Promise<T>} work
 */
export function explained(message, work) {
  return work.catch((error) => Promise.reject(refusal(message, error.message)));
}

/**
 * The moves are made last to first, so Edit ▸ Undo begins with the first. What is in its folder already stays as it is.
 *
 * @param {Host.LogEntry["job"]} job
 * @param {Move[]} moves
 * @returns {Promise<Host.LogEntry>}
 */
export async function file(job, moves) {
  const leaving = (/** @type {Move} */ { headers, destination }) =>
    headers.filter(({ folder }) => folder?.id !== destination);
  await Promise.all([refuseIfReadOnly(moves.filter(({ copy }) => !copy).flatMap(leaving)), recalled]);
  const folderIds = new Map();
  for (const destination of new Set(moves.map((move) => move.destination))) {
    folderIds.set(destination, await folderFor(destination));
  }
  const batches = moves
    .flatMap((move) =>
      [...Map.groupBy(leaving(move), ({ folder }) => folder?.id).values()].map((headers) => ({
        headers,
        step: stepFor(headers, folderIds.get(move.destination), move.copy ?? false),
      })),
    )
    .reverse();

  // It is noted first, so that a long move can be undone even if Thunderbird is closed in the middle of it.
  const entry = entryFor(
    job,
    batches.map(({ step }) => step),
  );
  noteInLog(entry);
  /** @type {Host.Step[]} */
  const done = [];
  try {
    for (const { headers, step } of batches) {
      // Mail that is filed as it is sent must not take the user's next Edit ▸ Undo.
      const how = { copy: step.is_copy, isUserAction: job !== "sent" };
      /** @type {MessageHeader[]} */
      const moved = [];
      const move = async (/** @type {MessageHeader[]} */ some) => {
        const ids = some.map(({ id }) => id);
        await explained(
          "problemMove",
          markingRead(toMarkRead(some, step.is_copy), () => moveMessages(ids, step.folder, how)),
        );
        moved.push(...some);
      };
      // What the picker moves stays one step for Edit ▸ Undo.
      const moving = job === "review" ? inPortions(headers, move) : move(headers).then(() => true);
      if (!(await moving.finally(() => moved.length && done.push(stepFor(moved, step.folder, step.is_copy))))) {
        break;
      }
    }
  } finally {
    noteInLog({ ...entry, steps: done });
  }
  return { ...entry, steps: done };
}

/**
 * @param {MessageHeader[]} headers
 * @param {boolean} mayBeMany
 */
export async function archive(headers, mayBeMany = false) {
  await Promise.all([refuseIfReadOnly(headers), recalled]);
  const entry = entryFor("archive", []);
  /** @type {Map<string, string>} Thunderbird chooses the folders, so they are known only afterwards. */
  const places = new Map();
  /** @param {MessageHeader[]} some */
  async function move(some) {
    const archiving = async () =>
      (await explained("problemMove", archiveMessages(some))) ?? Promise.reject(refusal("problemArchive"));
    (await markingRead(toMarkRead(some, false), archiving)).forEach((folderId, key) => places.set(key, folderId));
  }
  try {
    await (mayBeMany ? inPortions(headers, move) : move(headers));
  } finally {
    const arrived = headers.filter((header) => places.has(keyOf(header)));
    const batches = Map.groupBy(arrived, (header) => `${header.folder?.id}\n${places.get(keyOf(header))}`);
    entry.steps = [...batches.values()].map((its) => stepFor(its, places.get(keyOf(its[0])) ?? "", false));
    await noteInLog(entry);
  }
  return entry;
}

/**
 * @param {Destination} destination
 * @returns {Promise<string>} The id of a folder that exists and can be used.
 */
export async function folderFor(destination) {
  const folderId = typeof destination === "string" ? destination : await create(destination);
  if ((await mailbox.tree()).unreachable.includes(folderId)) {
    throw refusal("problemSlash");
  }
  return folderId;
}

/**
 * For a button, which has little room. Null if there is no such folder.
 *
 * @param {string} folderId
 */
export async function shortName(folderId) {
  const { folders, accounts } = await mailbox.tree();
  const accountNames = new Map(accounts.map(({ id, name }) => [id, name]));
  const namesOf = (/** @type {typeof folders[0]} */ { account, path }) => [
    accountNames.get(account) ?? "",
    ...path.split("/"),
  ];
  const folder = folders.find(({ key }) => key === folderId);
  return folder ? tellingName(namesOf(folder), folders.filter((other) => other !== folder).map(namesOf)) : null;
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
 * @param {MessageHeader[]} headers
 * @param {boolean} isCopy
 */
function toMarkRead(headers, isCopy) {
  return memory.filing.mark_read && !isCopy ? headers.filter(({ read }) => !read) : [];
}

/**
 * They are marked first, because the move ends their ids.
 *
 * @template T
 * @param {MessageHeader[]} unread
 * @param {() => Promise<T>} move
 */
async function markingRead(unread, move) {
  const mark = (/** @type {boolean} */ read) => Promise.allSettled(unread.map(({ id }) => changeMessage(id, { read })));
  await mark(true);
  return move().catch((error) => mark(false).then(() => Promise.reject(error)));
}

/**
 * @param {MessageHeader[]} headers Of one folder.
 * @param {string} folder
 * @param {boolean} isCopy
 * @returns {Host.Step}
 */
function stepFor(headers, folder, isCopy) {
  const [traces, markedRead] = [headers, toMarkRead(headers, isCopy)].map((its) => its.map(keyOf).map(traceOf));
  return { source: headers[0].folder?.id ?? "", folder, is_copy: isCopy, traces, marked_read: markedRead };
}

/**
 * @param {Host.LogEntry["job"]} job
 * @param {Host.Step[]} steps
 * @returns {Host.LogEntry}
 */
function entryFor(job, steps) {
  return { id: crypto.randomUUID(), time: Date.now() / 1000, job, brought_back: null, steps };
}

/**
 * @param {import("../../common/places.js").Place} place
 * @returns {Promise<string>} The id of the innermost new folder.
 */
async function create({ account, parent, names }) {
  const { accounts, folders, unreachable } = await mailbox.tree();
  let id = parent ?? accounts.find((one) => one.id === account)?.rootId ?? "";
  if (unreachable.includes(id)) {
    throw refusal("problemSlash");
  }
  try {
    for (const name of names) {
      // An earlier move of the same review may have made it since the place was chosen.
      const path = [folders.find(({ key }) => key === id)?.path ?? [], name].flat().join("/");
      const isBelow = (/** @type {{key: string, path: string}} */ one) => one.path === path && one.key.startsWith(id);
      const created = folders.find(isBelow)?.key ?? (await explained("problemCreate", createFolder(id, name)));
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
