// What Review needs read or moved.

import { whereAre } from "../../common/keys.js";
import { request } from "../host/port.js";
import { allowance, countDownload } from "../sync/downloads.js";
import { caughtUp } from "../sync/following.js";
import { readOrStandIn } from "../sync/mail.js";
import { mailbox } from "../sync/mailbox.js";
import { sleep } from "../time.js";
import { findNamed } from "./conversation.js";
import { archive, file } from "./filing.js";

const READ_SECONDS = 10;
// Thunderbird may report a move a moment after it has ended.
const [EVENT_MS, TAUGHT_MS] = [100, 5000];
// Reading a larger one stops the window for a moment.
const LARGEST_UNASKED = 2e6;

/** @param {{headers: MessageHeader[], destination: import("./filing.js").Destination | null}} details Null archives. */
export async function fileReviewed({ headers, destination }) {
  const { id, steps } = await (destination ? file("review", [{ headers, destination }]) : archive(headers, true));
  // What is ranked next must know of this.
  await sleep(EVENT_MS);
  await caughtUp(TAUGHT_MS);
  return { id, count: steps.flatMap(({ traces }) => traces).length, folderId: steps.at(0)?.folder ?? "" };
}

/**
 * @param {{header: MessageHeader, isAskedFor: boolean}} details
 * @returns {Promise<Host.Reply<"preview"> | null>} Null if the message is not at hand.
 */
export async function preview({ header, isAskedFor }) {
  const download = { folder: mailbox.stateOf(header), size: header.size, isNew: true, isNeeded: isAskedFor };
  if (allowance(download) !== "now" || (!isAskedFor && (header.size > LARGEST_UNASKED || !download.folder.status))) {
    return null;
  }
  countDownload(download);
  const { raw, provisional } = await readOrStandIn(header, READ_SECONDS);
  return provisional ? null : request("preview", { raw, ...whereAre([header]) });
}

/** @param {{naming: Host.Naming, header: MessageHeader, taken: string[]}} details */
export async function nameProposal({ naming, header, taken }) {
  return request("name_proposal", { naming, raw: (await readOrStandIn(header, READ_SECONDS)).raw, taken });
}

/** With the header of each misfiled message that Thunderbird finds. */
export async function checkFolders() {
  const { misfiled, twins } = await request("check_folders", {});
  const headers = new Map();
  for (const [folderId, its] of Map.groupBy(misfiled, ({ folder }) => folder)) {
    (await findNamed(folderId, its, "")).forEach((header, name) => headers.set(name, header));
  }
  const found = misfiled.filter(({ name }) => headers.has(name));
  return {
    twins,
    misfiled: found.map((one) => ({ ...one, header: /** @type {MessageHeader} */ (headers.get(one.name)) })),
  };
}
