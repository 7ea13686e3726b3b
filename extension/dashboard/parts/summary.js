// One line on how much has been learned.

import { ask, element } from "../../common/page.js";
import { text } from "../../common/text.js";

/** @param {import("../../background/sync/progress.js").Progress} progress */
export async function showSummary({ phase, learning }) {
  const { folders, messages } = await ask("status");
  const sum = (/** @type {"provisional" | "skipped"} */ field) => folders.reduce((n, folder) => n + folder[field], 0);
  const filing = folders.filter(({ role }) => role === "filing");
  const isDone = phase === "idle" && learning === "on";
  element("#summary").textContent = [
    text("summary", messages, filing.length),
    sum("provisional") ? text("summaryProvisional", sum("provisional")) : "",
    sum("skipped") ? text("summarySkipped", sum("skipped")) : "",
    isDone && !filing.length ? text("noFolders") : "",
    isDone && filing.some((folder) => !folder.messages) ? text("summaryEmpty") : "",
  ].join(" ");
  return folders;
}
