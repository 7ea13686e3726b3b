// Files a message after it has been sent. Thunderbird has saved its copy by then, so nothing here can lose it.

import { hashOf, keyOf, traceOf } from "../../common/keys.js";
import { reportOf } from "../../common/problem.js";
import { text } from "../../common/text.js";
import { memory, recalled, remember } from "../memory.js";
import { mailbox } from "../sync/mailbox.js";
import { onComposing, onSendingEnds } from "../thunderbird/compose.js";
import { onRecounted } from "../thunderbird/folders.js";
import { everyMessage, findMessages, listMessages } from "../thunderbird/lists.js";
import { inTurn, sleep, whenQuiet } from "../time.js";
import { file, shortName } from "./filing.js";
import { confirm, warn } from "./notices.js";
import { picker } from "./picker.js";

/**
 * @typedef {object} Promised A message that is to be filed once its copy is there.
 * @property {number} name The hash of its Message-ID.
 * @property {number} time
 * @property {string} folderId
 * @property {{folderId: string, trace: string} | null} answered
 */

const RECOUNT_PAUSE_MS = 300;
const OVERDUE_MS = 60_000;
// Its date is from when sending began, which a large attachment makes long ago.
const SENDING_MS = 3_600_000;
const GIVEN_UP_MS = 30 * 86_400_000;

export function followSending() {
  onComposing((tab) => picker.drafts.of(tab.id));
  onSendingEnds((tab, outcome) => noteOutcome(tab, outcome).catch(warnOfFailure));
  const lookSoon = whenQuiet(RECOUNT_PAUSE_MS, () => lookForCopies().catch(() => {}));
  onRecounted(lookSoon);
  lookSoon();
}

/**
 * @param {Tab} tab
 * @param {SendOutcome} outcome
 */
async function noteOutcome(tab, { mode, error, messages, headerMessageId }) {
  const draft = picker.drafts.known(tab.id);
  if (draft && error) {
    draft.isBeingSent = false;
  }
  if (!draft?.shown.folderId || error) {
    return;
  }
  const { folderId, answered } = draft.shown;
  /** @type {Promised} */
  const promised = {
    name: hashOf(headerMessageId ?? messages.at(0)?.headerMessageId ?? ""),
    time: Date.now(),
    folderId,
    answered: answered && { folderId: answered.folder?.id ?? "", trace: traceOf(keyOf(answered)) },
  };
  const sentIds = await sentFolderIds();
  const copy = messages.find(({ folder }) => sentIds.includes(folder?.id ?? "")) ?? messages.at(0);
  if (mode === "sendNow" && copy) {
    return fileCopy(promised, copy);
  }
  // After Send Later the copy is the one in the Outbox, and some servers make the copy themselves.
  await remember({ promised: [...memory.promised, promised] });
  await lookForCopies();
  if (mode === "sendNow") {
    await sleep(OVERDUE_MS);
    await (memory.promised.includes(promised) && warn(text("notFiledYet"), text("sentOverdue")));
  }
}

function lookForCopies() {
  return inTurn("sent copies", async () => {
    await recalled;
    for (const folderId of memory.promised.length ? await sentFolderIds() : []) {
      const fromDate = new Date(Math.min(Date.now(), ...memory.promised.map(({ time }) => time)) - SENDING_MS);
      for (const copy of await everyMessage(listMessages({ folderId, fromDate }))) {
        const promised = memory.promised.find(({ name }) => name === hashOf(copy.headerMessageId));
        if (promised) {
          await remember({ promised: memory.promised.filter((other) => other !== promised) });
          await fileCopy(promised, copy).catch(warnOfFailure);
        }
      }
    }
    if (memory.promised.some(({ time }) => Date.now() - time > GIVEN_UP_MS)) {
      await remember({ promised: memory.promised.filter(({ time }) => Date.now() - time <= GIVEN_UP_MS) });
    }
  });
}

/**
 * @param {Promised} promised
 * @param {MessageHeader} copy
 */
async function fileCopy({ folderId: destination, answered }, copy) {
  // A folder that was moved to the Trash has another id, so it counts as gone too.
  const name = await shortName(destination);
  if (!name) {
    return warn(text("notFiled"), text("sentFolderGone", copy.folder?.name ?? ""));
  }
  const isMoved = memory.filing.move_sent && (await sentFolderIds()).includes(copy.folder?.id ?? "");
  const stillThere = answered ? await findMessages(answered.folderId, [answered.trace]).catch(() => []) : [];
  await file("sent", [
    { headers: stillThere, destination },
    { headers: [copy], destination, copy: !isMoved },
  ]);
  await confirm(text("filedSent", name));
}

/** @param {unknown} error */
function warnOfFailure(error) {
  return warn(text("notFiled"), `${text("sentNotFiled")} ${reportOf(error).message}`);
}

async function sentFolderIds() {
  const { folders } = await mailbox.tree();
  const isSent = (/** @type {typeof folders[0]} */ { key, special_use: uses }) =>
    uses.includes("sent") || mailbox.state(key).entry?.role === "sent";
  return folders.filter((folder) => isSent(folder) && !folder.virtual).map(({ key }) => key);
}
