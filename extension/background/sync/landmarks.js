// Lets the host recognise a folder that another client has renamed, by marks that say nothing about its mail.

import { markOf } from "../../common/keys.js";
import { request } from "../host/port.js";
import { listMessages, pages } from "../thunderbird/lists.js";
import { inTurn } from "../time.js";
import { mailbox } from "./mailbox.js";

/** @typedef {import("./state.js").FolderState} FolderState */

/**
 * Nothing of a message goes to the host unasked until this has said yes.
 *
 * @param {FolderState} folder
 * @param {MessageHeader[]} headers
 */
export async function mayRead(folder, headers) {
  const isInDoubt = () => folder.mustBeIdentified(() => headers.map(markOf), mailbox.excludedMarks);
  if (folder.status && isInDoubt()) {
    await inTurn(`identify ${folder.key}`, () => (isInDoubt() ? identify(folder, headers) : undefined));
  }
  return folder.status !== null && !isInDoubt();
}

/**
 * @param {FolderState} folder
 * @param {MessageHeader[]} seen They were there a moment ago, if they are not now.
 */
export async function identify(folder, seen = []) {
  const listed = await marksIn(folder);
  const marks = [...new Set([...listed, ...seen.map(markOf)])];
  await request("identify", { folder: folder.key, marks });
  await inTurn("folders", () => mailbox.askEntries());
  folder.identifiedCount = listed.length;
  folder.vetted = new Set(marks.filter((mark) => mailbox.excludedMarks.has(mark)));
}

/** @param {FolderState} folder */
export async function markFolder(folder) {
  const added = await marksIn(folder);
  await request("mark", { folder: folder.key, added, messages: added.length });
  if (folder.entry) {
    folder.entry.marked_messages = added.length;
  }
  if (folder.entry?.excluded_by) {
    added.forEach((mark) => mailbox.excludedMarks.add(mark));
  }
}

/**
 * What the user moves in Thunderbird goes with their knowledge, and shows no rename.
 *
 * @param {FolderState | null} from Null for a copy.
 * @param {FolderState} to
 * @param {MessageHeader[]} headers
 */
export async function noteMovedByUser(from, to, headers) {
  if (mailbox.excludedMarks.size || from?.entry?.has_landmark) {
    const marks = headers.map(markOf);
    marks.filter((mark) => mailbox.excludedMarks.has(mark)).forEach((mark) => to.vetted.add(mark));
    if (from?.entry?.has_landmark) {
      await request("mark", { folder: from.key, removed: marks });
    }
  }
}

/** @param {FolderState} folder */
async function marksIn(folder) {
  const marks = [];
  for await (const page of pages(await listMessages({ folderId: folder.key }))) {
    marks.push(...page.map(markOf));
  }
  return marks;
}
