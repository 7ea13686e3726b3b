// The popup under "Suggest folder". It only chooses: the background page acts, and outlives it.

import { loadFolders } from "../common/folders.js";
import { ask, element, translatePage } from "../common/page.js";
import { createNotices, showProblem, showProgress, watchProgress } from "../common/status.js";
import { text } from "../common/text.js";
import { startFiling } from "./filing.js";
import { fail, showNote, showRows, takeKeyboard } from "./frame.js";

const folders = loadFolders();
// Taken once, so that what moves is what was selected when the picker opened.
const claimed = ask("selection");

/** @param {boolean} isAgain */
async function start(isAgain) {
  const [all, { purpose, headers, where, tab }] = await Promise.all([folders, claimed]);
  if (purpose === "send") {
    return (await import("./sending.js")).startSending(all, tab);
  }
  if (purpose === "go" || !headers.length) {
    return (await import("./going.js")).startGoing(all, tab, purpose === "go");
  }
  return startFiling(all, { headers, where }, isAgain);
}

function tryAgain() {
  showProblem(null);
  showNote(text("thinking"));
  showRows(start(true));
}

translatePage();
element("footer").before(...createNotices(tryAgain, () => window.close()));
element("#unseen").addEventListener("click", () => ask("showLog").then(() => window.close()));
watchProgress((progress) => {
  showProgress(progress);
  element("#unseen").hidden = !progress.unseenMoves;
  element("#unseen").textContent = text("unseenMoves", progress.unseenMoves);
});

// The rows come first.
showRows(start(false))
  .then(() => ask("explain"))
  .catch(fail);
takeKeyboard(claimed);
