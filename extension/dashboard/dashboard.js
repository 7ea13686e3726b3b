// What MailMind has learned, how far it has come, and "Retrain from folders".

import { ask, element, instantiate, showProblem, showProgress, translatePage, watchProgress } from "../common/page.js";
import { reportOf } from "../common/problem.js";
import { text } from "../common/text.js";

/** @typedef {import("../background/folders.js").Destination & {accountName: string}} Destination */

const REFRESH_MS = 2000;

/**
 * Rows are reused, so that a refresh does not take the keyboard's focus away.
 *
 * @type {Map<string, HTMLElement>}
 */
let rows = new Map();
let refreshed = 0;

async function showFolders() {
  /** @type {Destination[]} */
  const folders = await ask("destinations");
  const sum = (/** @type {"messages" | "provisional"} */ field) => folders.reduce((n, f) => n + f[field], 0);
  const summary = [text("summary", sum("messages"), folders.length)];
  if (sum("provisional")) {
    summary.push(text("summaryProvisional", sum("provisional")));
  }
  if (element("#progress").hidden && folders.some(({ messages }) => !messages)) {
    summary.push(text("summaryEmpty"));
  }
  element("#summary").textContent = folders.length ? summary.join(" ") : text("noFolders");
  element("table").hidden = !folders.length;

  const unchanged = folders.length === rows.size && folders.every(({ key }) => rows.has(key));
  rows = new Map(folders.map((folder) => [folder.key, row(folder)]));
  if (!unchanged) {
    element("tbody").replaceChildren(...rows.values());
  }
}

/** @param {Destination} folder */
function row({ key, path, accountName, messages }) {
  const line = rows.get(key) ?? instantiate("#row");
  element(".path", line).textContent = path;
  element(".account", line).textContent = accountName;
  element(".messages", line).textContent = messages.toLocaleString();
  const button = element("button", line);
  button.textContent = text("retrain");
  button.setAttribute("aria-label", text("retrainNamed", path));
  button.onclick = () => ask("retrain", { folderIds: [key] });
  return line;
}

function refresh() {
  refreshed = Date.now();
  showFolders().catch((error) => showProblem(reportOf(error)));
}

translatePage();
element("#retrain").addEventListener("click", () => ask("retrain"));
element("#retry").addEventListener("click", () => ask("resume"));
document.addEventListener("visibilitychange", () => document.hidden || refresh());
watchProgress((progress) => {
  showProgress(progress);
  showProblem(progress.problem);
  if (!progress.problem && (progress.phase === "idle" || Date.now() - refreshed > REFRESH_MS)) {
    refresh();
  }
});
