// Offers rules for a message, and saves them.

import { text } from "../../common/text.js";
import { host, request } from "../host/port.js";
import { learner } from "../sync/learning.js";
import { readOrStandIn } from "../sync/mail.js";
import { mailbox } from "../sync/mailbox.js";
import { button } from "./button.js";
import { folderFor } from "./filing.js";
import { confirm } from "./notices.js";

const READ_SECONDS = 3;

/**
 * A rule may be about a folder that is created for it, and the host must know that folder first.
 *
 * @param {{destination: import("./filing.js").Destination}} details
 */
export async function prepareFolder({ destination }) {
  const key = await folderFor(destination);
  await mailbox.share();
  return { key, path: (await mailbox.tree()).folders.find((folder) => folder.key === key)?.path ?? "" };
}

/** @param {{header: MessageHeader, folderId: string}} details */
export async function offerRules({ header, folderId: folder }) {
  const { raw } = await readOrStandIn(header, READ_SECONDS);
  const { offers } = await request("offer_rules", { raw, folder });
  return offers;
}

/** @param {Host.Request<"change_rule">} change */
export async function changeRule(change) {
  await request("change_rule", change);
  await host.changeSettings({});
  noteFolderChoice();
  await (change.add && confirm(text("ruleSaved")));
}

/** The folder needs a landmark now, and a button may name it no longer. */
export function noteFolderChoice() {
  mailbox.noteFoldersChanged();
  learner.learn();
  button.refresh();
}
