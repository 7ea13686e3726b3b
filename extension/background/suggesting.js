// Asks the host where messages belong.

import { text } from "../common/text.js";
import { allFolders, watched } from "./folders.js";
import { caughtUp } from "./following.js";
import { endPause, request } from "./host.js";
import { asStandIn, readOrStandIn } from "./messages.js";

/**
 * @typedef {object} Suggestion
 * @property {string} key
 * @property {string} path
 * @property {string} account
 * @property {number} probability
 * @property {string} [reason]
 * @property {boolean} [unsure]
 *
 * @typedef {"left" | "archived" | null} Habit What the user usually does with such mail, unless that is to file it.
 * @typedef {{folders: Suggestion[], unsure: boolean, usually: Habit}} Ranking
 * @typedef {{rankings: Suggestion[][], usually: Habit[]}} Rankings Each list has an entry for each message.
 */

const DISPLAYED_SECONDS = 3;
const SAMPLED = 30;
const SHOWN = 5;

/** @param {MessageHeader} header */
function placeOf({ folder }) {
  return { folder: folder?.id, account: folder?.accountId };
}

/**
 * @param {MessageHeader[]} headers
 * @returns {Promise<Ranking>}
 */
export async function suggest(headers) {
  const asking = headers.length === 1 ? () => suggestForOne(headers[0]) : () => suggestForSeveral(headers);
  // A host that has only just died still seems to be there.
  const ranking = await asking().catch((error) => {
    if (error.report?.code !== "host_stopped" || !watched.size) {
      throw error;
    }
    endPause();
    return asking();
  });
  // The host may not have heard yet of a folder that was deleted.
  const existing = new Set((await allFolders()).map(({ key }) => key));
  return { ...ranking, folders: ranking.folders.filter(({ key }) => existing.has(key)) };
}

/**
 * @param {MessageHeader} header
 * @returns {Promise<Ranking>}
 */
async function suggestForOne(header) {
  const [{ raw }] = await Promise.all([readOrStandIn(header, DISPLAYED_SECONDS), caughtUp()]);
  return request("suggest", { raw, ...placeOf(header) });
}

/**
 * From what the host has learned of the messages, so that none is read.
 *
 * @param {MessageHeader[]} headers All in one folder.
 * @param {number} limit
 * @returns {Promise<Rankings>}
 */
export function rank(headers, limit) {
  return request("rank", { messages: headers.map(asStandIn), limit, ...placeOf(headers[0]) });
}

/**
 * @param {MessageHeader[]} headers
 * @returns {Promise<Ranking>}
 */
async function suggestForSeveral(headers) {
  const step = Math.ceil(headers.length / SAMPLED);
  const { rankings, usually } = await rank(
    headers.filter((_, position) => position % step === 0),
    SHOWN,
  );
  const folders = [...Map.groupBy(rankings.flat(), ({ key }) => key).values()].map((same) => {
    const firsts = rankings.filter(([first]) => first?.key === same[0].key).length;
    return {
      ...same[0],
      probability: same.reduce((sum, { probability }) => sum + probability, 0) / rankings.length,
      firsts,
      reason: firsts ? text(step > 1 ? "reasonSampled" : "reasonSeveral", firsts, rankings.length) : "",
    };
  });
  // The user has asked where they go, so a folder that comes first leads even where filing is unlikely.
  folders.sort((a, b) => b.firsts - a.firsts || b.probability - a.probability);
  const agreeing = rankings.filter(([first]) => first?.key === folders[0]?.key && !first?.unsure);
  const ofMost = usually.find((habit) => 2 * usually.filter((other) => other === habit).length > usually.length);
  return { folders: folders.slice(0, SHOWN), unsure: 2 * agreeing.length <= rankings.length, usually: ofMost ?? null };
}

/**
 * Both sides, as in "Daughter → Parent", if MailMind is sure enough to tag.
 *
 * @param {MessageHeader} header
 */
export async function relationship(header) {
  const { person, sent } = await request("relationship", { message: await readOrStandIn(header, DISPLAYED_SECONDS) });
  if (!person?.tag) {
    return null;
  }
  const sides = sent ? [person.user_is, person.label] : [person.label, person.user_is];
  return { sides: sides.filter(Boolean), confirmed: person.confirmed };
}
