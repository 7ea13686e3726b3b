// Shows the mail with a person or a class, from all folders, and opens the message that is chosen.

import { ask } from "../../common/page.js";
import { day, text } from "../../common/text.js";
import { choose } from "../parts/dialogs.js";
import { showFailure } from "../parts/frame.js";

/** @typedef {import("../../common/chooser.js").Row<ShownHeader | "older" | undefined>} Row */

const [FIRST, GROWTH, MOST] = [40, 5, 5000];

/**
 * @param {string} name
 * @param {import("../../background/features/people.js").Whom} whom
 * @param {number} limit
 */
export async function showMail(name, whom, limit = FIRST) {
  const found = ask("newestMailWith", { ...whom, limit });
  found.catch((error) => {
    document.querySelector("dialog")?.close();
    showFailure(error);
  });
  const chosen = await choose(text("mailWith", name), async (typed) => {
    const headers = await found.catch(() => []);
    const words = typed.toLowerCase().split(/\s+/);
    const rows = headers.map(asRow).filter(({ path, reason }) => {
      const written = `${path} ${reason}`.toLowerCase();
      return words.every((word) => written.includes(word));
    });
    if (headers.length >= limit && limit < MOST) {
      rows.push({ value: "older", path: text("olderMail") });
    }
    return rows.length ? rows : [{ value: undefined, path: text("noMailFound"), deliberate: true }];
  });
  if (chosen === "older") {
    await showMail(name, whom, limit * GROWTH);
  } else if (chosen) {
    await ask("openMessage", { header: chosen });
  }
}

/**
 * @param {ShownHeader} header
 * @returns {Row}
 */
function asRow(header) {
  const { subject, author, date, folder } = header;
  const reason = [author, folder?.name].filter(Boolean).join(" · ");
  // Opening marks it as read, so an Enter that came before the list opens nothing.
  return { value: header, path: subject || "…", confidence: day(date.getTime() / 1000), reason, mustBeSeen: true };
}
