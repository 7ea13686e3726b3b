// Asks the host where messages belong.

import { keyOf, whereAre } from "../../common/keys.js";
import { text } from "../../common/text.js";
import { host, request } from "../host/port.js";
import { caughtUp, noticeUndoneMoves } from "../sync/following.js";
import { asStandIn, readOrStandIn } from "../sync/mail.js";
import { mailbox } from "../sync/mailbox.js";

/**
 * @typedef {object} Apart For a selection whose messages belong in different places.
 * @property {Record<string, Host.Destination>} [each] By the key of each message that has a sure folder.
 * @property {boolean} [isForReview] They are too many to wait for.
 *
 * @typedef {Host.Reply<"suggest"> & Apart} Ranking
 */

// Of all mail from here up, filed or not, nearly nine in ten goes to the first folder.
const CONFIDENT = 0.7;
export const DISPLAYED_SECONDS = 3;
const SAMPLED = 30;
// Ranking this many takes a second or two.
const MOST_APART = 300;
const SHOWN = 5;

/** @param {Host.Destination | undefined} folder */
export function isSure(folder) {
  return (folder?.probability ?? 0) >= CONFIDENT;
}

/**
 * @param {MessageHeader[]} headers
 * @param {boolean} mayGoApart
 * @returns {Promise<Ranking>}
 */
export async function suggest(headers, mayGoApart = true) {
  const asking = () => (headers.length === 1 ? suggestForOne(headers[0]) : suggestForSeveral(headers, mayGoApart));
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
  const each = Object.entries(ranking.each ?? {}).filter(([, { key }]) => existing.has(key));
  const unsure = ranking.unsure || folders[0] !== ranking.folders[0];
  return { ...ranking, folders, unsure, each: each.length ? Object.fromEntries(each) : undefined };
}

/**
 * @param {MessageHeader} header
 * @returns {Promise<Ranking>}
 */
async function suggestForOne(header) {
  const [{ raw }] = await Promise.all([readOrStandIn(header, DISPLAYED_SECONDS), caughtUp()]);
  return request("suggest", { raw, ...whereAre([header]) });
}

/**
 * From what the host has learned of the messages, so that none is read.
 *
 * @param {MessageHeader[]} headers
 * @param {number} limit
 */
export function rank(headers, limit) {
  return request("rank", { messages: headers.map(asStandIn), limit, ...whereAre(headers) });
}

/**
 * @param {MessageHeader[]} headers
 * @param {boolean} mayGoApart
 * @returns {Promise<Ranking>}
 */
async function suggestForSeveral(headers, mayGoApart) {
  const step = Math.ceil(headers.length / SAMPLED);
  const sample = headers.filter((_, position) => position % step === 0);
  const ofSample = await rank(sample, SHOWN);
  const { rankings, usually } = ofSample;
  const folders = [...Map.groupBy(rankings.flat(), ({ key }) => key).values()].map((same) => {
    const firsts = rankings.filter(([first]) => first?.key === same[0].key);
    const fitting = firsts.filter(([first]) => !first.unsure).length;
    return {
      ...same[0],
      probability: same.reduce((sum, { probability }) => sum + probability, 0) / rankings.length,
      by_rule: rankings.every(([first]) => first?.by_rule),
      firsts: firsts.length,
      fitting,
      reason: fitting ? text(step > 1 ? "reasonSampled" : "reasonSeveral", fitting, rankings.length) : "",
    };
  });
  // The user has asked where they go, so a folder that comes first leads even where filing is unlikely.
  folders.sort((a, b) => b.fitting - a.fitting || b.firsts - a.firsts || b.probability - a.probability);
  // Enter moves them all, so none may belong elsewhere.
  const isForAll = folders[0]?.fitting === rankings.length;
  const ofMost = usually.find((habit) => 2 * usually.filter((other) => other === habit).length > usually.length);
  const together = { folders: folders.slice(0, SHOWN), unsure: !isForAll, usually: ofMost ?? null, new_folder: null };
  if (isForAll || !mayGoApart) {
    return together;
  }
  if (headers.length > MOST_APART) {
    return { ...together, isForReview: true };
  }
  return { ...together, each: sureFolders(headers, step > 1 ? await rank(headers, 1) : ofSample) };
}

/**
 * @param {MessageHeader[]} headers
 * @param {Host.Reply<"rank">} ranked
 */
function sureFolders(headers, { rankings }) {
  const sure = headers.flatMap((header, position) => {
    const [first] = rankings[position];
    return isSure(first) && first.key !== header.folder?.id ? [[keyOf(header), first]] : [];
  });
  return Object.fromEntries(sure);
}

/**
 * The other party, as in "Your daughter? · you: Parent", if MailMind is sure enough to tag.
 *
 * @param {MessageHeader} header
 */
export async function relationship(header) {
  const message = await readOrStandIn(header, DISPLAYED_SECONDS);
  const { person, forged } = await request("relationship", { message });
  if (forged) {
    return text("senderForged");
  }
  const sides = person?.tag ? [person.in_words + (person.confirmed ? "" : "?"), person.user_in_words] : [];
  return sides.filter(Boolean).join(" · ");
}
