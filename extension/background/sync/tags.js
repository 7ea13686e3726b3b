// Teaches the host the user's own tags as they change. A listing brings those that a message has already.

import { keyOf } from "../../common/keys.js";
import { request } from "../host/port.js";
import { memory, recalled } from "../memory.js";
import { ownTags } from "../thunderbird/tags.js";
import { inTurn, whenQuiet } from "../time.js";
import { mayRead } from "./landmarks.js";
import { learner } from "./learning.js";
import { mailbox } from "./mailbox.js";

// Tagging a selection brings an event for each message, and replacing a tag brings two.
const QUIET_MS = 150;

const teachSoon = whenQuiet(QUIET_MS, () =>
  inTurn("tag changes", teach).catch((error) => learner.reportFailure(error)),
);

export async function shareTagLabels() {
  await recalled;
  if (memory.learning !== "stopped") {
    await request("set_tag_labels", {
      labels: Object.fromEntries((await ownTags()).map(({ key, tag }) => [key, tag])),
    });
  }
}

/** @param {MessageHeader} header */
export function noteTagsChanged(header) {
  mailbox.stateOf(header).retagged.set(keyOf(header), header);
  teachSoon();
}

async function teach() {
  const changed = mailbox.states().filter(({ retagged }) => retagged.size);
  const byFolder = new Map(changed.map((folder) => [folder, [...folder.retagged.values()]]));
  changed.forEach(({ retagged }) => retagged.clear());
  await mailbox.share();
  for (const [folder, headers] of memory.learning === "stopped" ? [] : byFolder) {
    if (await mayRead(folder, headers)) {
      const tags = Object.fromEntries(headers.map((header) => [keyOf(header), header.tags]));
      await request("tags_changed", { tags }).catch((error) => {
        folder.noteLostEvent();
        throw error;
      });
      learner.settleWhenQuiet();
    }
  }
}
