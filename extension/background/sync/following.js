// Teaches the host as mail arrives, and as the user files, moves and deletes.

import { keyOf } from "../../common/keys.js";
import { request } from "../host/port.js";
import { memory } from "../memory.js";
import { onFolderEvents } from "../thunderbird/folders.js";
import { everyMessage } from "../thunderbird/lists.js";
import { onMessageEvents } from "../thunderbird/messages.js";
import { inTurn, sleep, turnsTaken, whenQuiet } from "../time.js";
import { noteMovedByUser } from "./landmarks.js";
import { learner } from "./learning.js";
import { mailbox } from "./mailbox.js";
import { reader } from "./reading.js";

/** @typedef {import("./state.js").FolderState} FolderState */
/** @typedef {"delivered" | "found" | "moved"} How Announced by Thunderbird, found in a listing, or moved here. */

/**
 * @typedef {object} Listeners
 * @property {(headers: MessageHeader[], how: How, taught: Promise<unknown>) => Promise<unknown>} arrived `taught`
 *   resolves when the host knows of all that the user did before.
 * @property {(before: MessageHeader[], after: MessageHeader[]) => void} moved
 * @property {() => void} taught
 */

/** Changes reach the host in the order they happened. */
const CHANGES = "changes";
const FOLDER_PAUSE_MS = 500;
const COUNT_PAUSE_MS = 800;
const SYNC_MS = 4000;
const LONGEST_WAIT_MS = 300;
const PAGE = 100;
// A larger batch is a folder's first sync, or a return from a long absence. Then only its dates say what is new.
const LARGEST_DELIVERY = 50;
const UNDOABLE = 2000;

/** @param {Listeners} listeners */
export function followMailbox(listeners) {
  // Learning may be busy for minutes, and a deleted folder must not be suggested meanwhile.
  const shareSoon = whenQuiet(FOLDER_PAUSE_MS, () => mailbox.share().then(() => learner.compare(), reportFailure));
  const changed = () => {
    mailbox.noteFoldersChanged();
    // One rename on IMAP brings several events, and in between the folder has neither name.
    const quiet = sleep(FOLDER_PAUSE_MS);
    inTurn("folders", () => quiet);
    shareSoon();
  };
  const compareSoon = whenQuiet(COUNT_PAUSE_MS, () => turnsTaken(CHANGES).then(() => learner.learn()));

  onFolderEvents({
    changed,
    renamed(before, after) {
      mailbox.noteRename(before, after);
      changed();
    },
    // Mail that was sent, read on a phone or moved by another client comes with no event of its own.
    async recounted(id) {
      const isNew = !mailbox.has(id);
      mailbox.state(id).isDue = true;
      compareSoon();
      // Thunderbird announces no folder that it finds on disk.
      if (isNew && !(await mailbox.tree()).folders.some(({ key }) => key === id)) {
        changed();
      }
    },
    opened: (id) => sleep(SYNC_MS).then(() => compareAfterSync(mailbox.state(id))),
  });
  onMessageEvents({
    moved: (before, after) => follow(after, before, "moved", listeners),
    copied: (copies) => follow(copies, null, "moved", listeners),
    delivered: (arrived) => follow(arrived, null, "delivered", listeners),
    deleted: (gone) => follow(null, gone, "moved", listeners),
  });
  learner.onFound = (headers) => {
    noticeUndoneMoves(headers).then(() => listeners.arrived(headers, "found", Promise.resolve()), reportFailure);
  };
}

/** Resolves when the host knows of every change so far, or after this time if that takes longer. */
export function caughtUp(milliseconds = LONGEST_WAIT_MS) {
  return Promise.race([turnsTaken(CHANGES).then(() => turnsTaken("fresh mail")), sleep(milliseconds)]);
}

/**
 * Undoing a move on IMAP brings no event. The message is just back, and stays listed where it went as well.
 *
 * @param {MessageHeader[]} headers Of messages that have been seen just now.
 */
export async function noticeUndoneMoves(headers) {
  for (const [folder, its] of byFolder(headers)) {
    for (const header of folder.movedAway.size ? its : []) {
      const key = keyOf(header);
      const move = folder.movedAway.get(key);
      // A header from before the move has the id that the move has ended.
      if (move && move.formerId !== header.id) {
        folder.movedAway.delete(key);
        move.to.undone.add(key);
        await inTurn(CHANGES, () => teach([header], [[move.to, [key]]]));
      }
    }
  }
}

/** @param {unknown} error */
function reportFailure(error) {
  learner.reportFailure(error);
}

/** @param {FolderState} folder Thunderbird may have fetched what it had only counted, and dropped what has gone. */
function compareAfterSync(folder) {
  if (folder.surplus || folder.undone.size) {
    folder.surplus = 0;
    folder.undone.clear();
    learner.compare([folder]);
  }
}

/**
 * @param {MessageList | null} arrived
 * @param {MessageList | null} left
 * @param {"moved" | "delivered"} how
 * @param {Listeners} listeners
 */
async function follow(arrived, left, how, listeners) {
  const first = [arrived, left].flatMap((list) => list?.messages ?? []);
  const folders = [...byFolder(first).keys()];
  const isLarge = Boolean(arrived?.id) || first.length > LARGEST_DELIVERY;
  const lists = Promise.all([arrived, left].map((list) => (list ? everyMessage(list) : [])));
  const earlier = turnsTaken(CHANGES);
  const taught = inTurn(CHANGES, async () => {
    const [come, gone] = await lists;
    await mailbox.share();
    if (how === "moved" && come.length && memory.learning !== "stopped") {
      await noteMove(gone, come);
    }
    await teach(
      come,
      [...byFolder(gone)].map(([folder, headers]) => [folder, headers.map(keyOf)]),
    );
  });
  // Tagging does not wait for learning, which may be behind a refit.
  const handled = lists.then(async ([come, gone]) => {
    if (come.length && gone.length) {
      listeners.moved(gone, come);
    }
    await (how === "moved" ? taught : undefined);
    await listeners.arrived(come, how === "delivered" && isLarge ? "found" : how, earlier);
  });

  folders.forEach((folder) => folder.openEvents++);
  mailbox.saveDoubts();
  try {
    await Promise.all([taught, handled]);
    learner.settleWhenQuiet();
    listeners.taught();
  } catch (error) {
    folders.forEach((folder) => folder.noteLostEvent());
    reportFailure(error);
  } finally {
    folders.forEach((folder) => folder.openEvents--);
    mailbox.saveDoubts();
  }
}

/**
 * @param {MessageHeader[]} before None for a copy.
 * @param {MessageHeader[]} after
 */
async function noteMove(before, after) {
  const [from, to] = [before[0] ? mailbox.stateOf(before[0]) : null, mailbox.stateOf(after[0])];
  after.forEach((header) => to.movedAway.delete(keyOf(header)));
  if (from && (from.isRemote || to.isRemote)) {
    before.forEach((header) => from.movedAway.set(keyOf(header), { to, formerId: header.id }));
    [...from.movedAway.keys()].slice(0, -UNDOABLE).forEach((key) => from.movedAway.delete(key));
  }
  await noteMovedByUser(from, to, after);
}

/**
 * @param {MessageHeader[]} arrived
 * @param {[FolderState, string[]][]} left
 */
async function teach(arrived, left) {
  const isRead = (/** @type {[FolderState, unknown]} */ [{ status }]) => status && memory.learning !== "stopped";
  // Arrivals come first, so that the host keeps its record of a moved message and need not read it again.
  for (const [folder, headers] of [...byFolder(arrived)].filter(isRead)) {
    const keys = headers.map(keyOf);
    keys.forEach((key) => folder.undone.delete(key));
    learner.round?.noteChange(folder, keys, true);
    // A folder's first sync is old mail, which waits its turn.
    const isNew = headers.length <= LARGEST_DELIVERY;
    for (let start = 0; start < headers.length; start += PAGE) {
      await reader.teachAddresses(folder, headers.slice(start, start + PAGE), isNew);
    }
    if (!isNew) {
      learner.compare([folder]);
    }
  }
  for (const [folder, keys] of left.filter(isRead)) {
    learner.round?.noteChange(folder, keys, false);
    reader.queue.drop(folder, keys);
    await request("forget", { folder: folder.key, keys });
  }
}

/** @param {MessageHeader[]} headers */
function byFolder(headers) {
  return Map.groupBy(headers, (header) => mailbox.stateOf(header));
}
