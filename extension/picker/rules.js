// The picker's second step, which makes a rule about the folder that was chosen in the first.

import { ask } from "../common/page.js";
import { ruleInWords, tryoutInWords } from "../common/rules.js";
import { Search } from "../common/search.js";
import { text } from "../common/text.js";
import { addOption, showNote, showPurpose } from "./frame.js";

/** @typedef {import("./frame.js").Row} Row */

/**
 * @param {{key: string, path: string}} folder
 * @param {Host.Offer[]} offers
 * @param {(() => Promise<boolean>) | null} fileNow
 * @param {() => Promise<boolean>} goBack
 * @returns {import("./frame.js").RowsFor}
 */
export function startRule(folder, offers, fileNow, goBack) {
  showPurpose("typeToSearch", "ruleKeys");
  showNote(text(fileNow ? "ruleForAndFile" : "ruleFor", folder.path));
  const automaticBox = addOption("automatic", text("ruleAutomaticKey"));

  /** @type {Row[]} */
  const rows = [false, true].flatMap((never) =>
    offers.map(({ about, value, tryout }) => ({
      path: ruleInWords({ about, value, never }),
      reason: tryoutInWords(tryout),
      mustBeSeen: true,
      async value({ ctrl }) {
        const automatic = Boolean(ctrl || automaticBox.checked);
        await ask("changeRule", { add: { about, value, folder: folder.key, never, automatic } });
        return fileNow && !never ? fileNow() : goBack();
      },
    })),
  );
  rows.push({
    path: text("closeFolder"),
    reason: text("closedExplanation"),
    deliberate: !offers.length,
    mustBeSeen: true,
    value: () => ask("settings", { closed: { [folder.key]: true } }).then(goBack),
  });
  // In their own order, in which the mildest comes first.
  const search = new Search(rows, ({ path }) => path);
  return async (typed) => rows.filter((row) => search.find(typed).includes(row));
}
