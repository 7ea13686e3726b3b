// The first row for a selection whose messages belong in different places.

import { keyOf, whereAre } from "../common/keys.js";
import { ask } from "../common/page.js";
import { text } from "../common/text.js";
import { showNote, unlessKeysSlipped } from "./frame.js";

/**
 * @param {import("../common/folders.js").Folders} folders
 * @param {ShownHeader[]} headers
 * @param {Record<string, Host.Destination> | undefined} each With none, they are too many.
 * @returns {import("./frame.js").Row}
 */
export function rowForEach(folders, headers, each) {
  const where = whereAre(headers);
  if (!each) {
    const review = () => ask("review", { folderId: where.folder }).then(() => true);
    return { value: review, path: text("reviewFolder"), reason: text("eachTooMany"), deliberate: true };
  }
  const { going = [], staying = [] } = Object.groupBy(headers, (one) => (each[keyOf(one)] ? "going" : "staying"));
  const details = [...Map.groupBy(going, (header) => each[keyOf(header)].key).values()].map((its) => {
    const { path, account } = folders.row(each[keyOf(its[0])], where.account);
    return lineFor(text("suggestFolderLabel", account ? `${account}/${path}` : path), its);
  });
  return {
    path: text("eachToItsOwn"),
    confidence: text("eachCount", going.length, headers.length),
    details: staying.length ? [...details, lineFor(text("eachStaying"), staying)] : details,
    mustBeSeen: true,
    async value({ shift: copy = false, alt }) {
      if (alt) {
        showNote(text("ruleNeedsFolder"));
        return false;
      }
      return unlessKeysSlipped((isWarned) => ask("fileEach", { headers, each, copy, isWarned }));
    },
  };
}

/**
 * @param {string} place
 * @param {ShownHeader[]} headers
 */
function lineFor(place, headers) {
  return text("eachLine", place, headers.length, headers.map(({ subject }) => subject).join(" · "));
}
