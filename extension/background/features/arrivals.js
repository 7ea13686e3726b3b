// Tags new mail, and files it where the user has allowed that.

import { keyOf } from "../../common/keys.js";
import { host, request } from "../host/port.js";
import { memory } from "../memory.js";
import { allowance, countDownload } from "../sync/downloads.js";
import { mayRead } from "../sync/landmarks.js";
import { asStandIn, readOrStandIn } from "../sync/mail.js";
import { mailbox } from "../sync/mailbox.js";
import { currentHeader, moveMessages } from "../thunderbird/messages.js";
import { inTurn } from "../time.js";
import { setUnseenMoves } from "./notices.js";
import { addChosenTag } from "./own-tags.js";
import { applyTag, readForTag } from "./tags.js";

/** @typedef {import("../sync/following.js").How} How */

const [READ_SECONDS, PATIENT_SECONDS] = [5, 30];

/** @type {import("../sync/following.js").Listeners["arrived"]} */
export function considerArrivals(headers, how, taught) {
  return inTurn("arrivals", () => consider(headers, how, taught));
}

/**
 * @param {MessageHeader[]} headers
 * @param {How} how
 * @param {Promise<unknown>} taught
 */
async function consider(headers, how, taught) {
  const { tagging_since: tagging, automatic, automatic_tags: ownTags, rules } = await host.settings();
  const byRules = rules.flatMap((rule) => rule.automatic_since ?? []);
  const since =
    1000 * Math.min(tagging ?? Infinity, ...Object.values(automatic), ...Object.values(ownTags), ...byRules);
  if (!headers.length || since === Infinity || memory.learning === "stopped") {
    return;
  }
  const folder = mailbox.stateOf(headers[0]);
  if (!folder.status) {
    await mailbox.share();
  }
  const isAnnounced = how === "delivered" && folder.isPastFirstSync(Date.now());
  const start = Math.max(since, (memory.accountsSince[folder.account] ?? 0) - 1000);
  const fresh = headers.filter(({ date, headersOnly }) => !headersOnly && (isAnnounced || date.getTime() >= start));
  if (fresh.length && (await mayRead(folder, headers))) {
    const { unseen } = await request("unseen", { keys: fresh.map(keyOf) });
    for (const position of unseen) {
      await handle(fresh[position], how, isAnnounced, taught, byRules.length > 0);
    }
  }
}

/**
 * @param {MessageHeader} header
 * @param {How} how
 * @param {boolean} announced
 * @param {Promise<unknown>} taught
 * @param {boolean} isNeeded A rule holds for large mail too.
 */
async function handle(header, how, announced, taught, isNeeded) {
  const folder = mailbox.stateOf(header);
  const download = { folder, size: header.size, isNew: true, isNeeded };
  // The host moves nothing that it knows only by a stand-in, so what someone has moved here stays here.
  const isRead = how !== "moved" && allowance(download) === "now";
  if (isRead && how === "found") {
    countDownload(download);
  }
  const message = isRead ? await readOrStandIn(header, isNeeded ? PATIENT_SECONDS : READ_SECONDS) : asStandIn(header);
  if (!folder.status) {
    return;
  }
  const ask = (/** @type {Host.MailInfo} */ mail) =>
    request("arrived", { folder: folder.key, account: folder.account, message: mail, announced });
  const first = await ask(message);
  // An undo that forbids this move may still be waiting behind a refit.
  const { move } = first.move ? await taught.then(() => ask(message)) : first;
  const { tag } = first.needs_text ? await ask(await readForTag(header)) : first;

  // A filter may have tagged or moved it since the event.
  const now = await currentHeader(header.id);
  if (!now || now.folder?.id !== folder.key) {
    return;
  }
  await applyTag(now, now.junk ? null : tag, false);
  for (const ownTag of now.junk ? [] : first.own_tags) {
    await addChosenTag({ headers: [now], tag: ownTag });
  }
  if (move && !now.junk) {
    const [{ key }, { probability, by_rule }] = [message, move];
    await request("log_move", { key, source: folder.key, folder: move.key, probability, by_rule });
    await moveMessages([now.id], move.key, { isUserAction: false }).then(
      () => setUnseenMoves(memory.unseenMoves + 1),
      () => request("drop_move", { key }),
    );
  }
}
