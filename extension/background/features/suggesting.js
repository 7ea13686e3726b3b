// Asks the host where messages belong.

import { text } from "../../common/text.js";
import { host, request } from "../host/port.js";
import { caughtUp, noticeUndoneMoves } from "../sync/following.js";
import { asStandIn, readOrStandIn } from "../sync/mail.js";
import { mailbox } from "../sync/mailbox.js";

/** @typedef {Host.Reply<"suggest">} Ranking */

const DISPLAYED_SECONDS = 3;
const SAMPLED = 30;
const SHOWN = 5;

/**
 * A saved search shows mail of several folders, any of which may be the place for the rest.
 *
 * @param {MessageHeader[]} headers
 */
function placeOf(headers) {
  const [{ folder }] = headers;
  const isShared = headers.every((header) => header.folder?.id === folder?.id);
  return { folder: isShared ? folder?.id : null, account: folder?.accountId };
}

/**
 * @param {MessageHeader[]} headers
 * @returns {Promise<Ranking>}
 */
export async function suggest(headers) {
  const asking = headers.length === 1 ? () => suggestForOne(headers[0]) : () => suggestForSeveral(headers);
  // A host that has only just died still seems to be there.
  const ranking = await noticeUndoneMoves(headers)
    .then(asking)
    .catch((error) => {
      if (error.report?.code !== "host_stopped" || !mailbox.read().length) {
        throw error;
      }
      host.endPause();
      return asking();
    });
  // The host may not have heard yet of a folder that was deleted.
  const existing = new Set((await mailbox.tree()).folders.map(({ key }) => key));
  const folders = ranking.folders.filter(({ key }) => existing.has(key));
  return { ...ranking, folders, unsure: ranking.unsure || folders[0] !== ranking.folders[0] };
}

/** @param {MessageHeader} header */
async function suggestForOne(header) {
  const [{ raw }] = await Promise.all([readOrStandIn(header, DISPLAYED_SECONDS), caughtUp()]);
  return request("suggest", { raw, ...placeOf([header]) });
}

/**
 * From what the host has learned of the messages, so that none is read.
 *
 * @param {MessageHeader[]} headers
 * @param {number} limit
 */
export function rank(headers, limit) {
  return request("rank", { messages: headers.map(asStandIn), limit, ...placeOf(headers) });
}

/**
 * @param {MessageHeader[]} headers
 * @returns {Promise<Ranking>}
 */
async function suggestForSeveral(headers) {
  const step = Math.ceil(headers.length / SAMPLED);
  const sample = headers.filter((_, position) => position % step === 0);
  const { rankings, usually } = await rank(sample, SHOWN);
  const folders = [...Map.groupBy(rankings.flat(), ({ key }) => key).values()].map((same) => {
    const firsts = rankings.filter(([first]) => first?.key === same[0].key);
    const fitting = firsts.filter(([first]) => !first.unsure).length;
    return {
      ...same[0],
      probability: same.reduce((sum, { probability }) => sum + probability, 0) / rankings.length,
      firsts: firsts.length,
      fitting,
      reason: fitting ? text(step > 1 ? "reasonSampled" : "reasonSeveral", fitting, rankings.length) : "",
    };
  });
  // The user has asked where they go, so a folder that comes first leads even where filing is unlikely.
  folders.sort((a, b) => b.fitting - a.fitting || b.firsts - a.firsts || b.probability - a.probability);
  // Enter moves them all, so none may belong elsewhere.
  const isForAll = folders[0]?.firsts === rankings.length && 2 * folders[0].fitting > rankings.length;
  const ofMost = usually.find((habit) => 2 * usually.filter((other) => other === habit).length > usually.length);
  return { folders: folders.slice(0, SHOWN), unsure: !isForAll, usually: ofMost ?? null };
}

/**
 * Both sides, as in "Daughter → Parent", if MailMind is sure enough to tag.
 *
 * @param {MessageHeader} header
 */
export async function relationship(header) {
  const message = await readOrStandIn(header, DISPLAYED_SECONDS);
  const { person, sent, forged } = await request("relationship", { message });
  if (forged) {
    return text("senderForged");
  }
  const sides = sent ? [person?.user_is, person?.label] : [person?.label, person?.user_is];
  return person?.tag ? sides.filter(Boolean).join(" → ") + (person.confirmed ? "" : "?") : "";
}
