// Every move that MailMind has made, each with its undo.

import { findMessages } from "../background/thunderbird/lists.js";
import { loadFolders } from "../common/folders.js";
import { keyOf, traceOf } from "../common/keys.js";
import { ask, element, fill, input, instantiate } from "../common/page.js";
import { chanceInWords, text, undoneInWords } from "../common/text.js";
import { on, startPage } from "./parts/frame.js";

/**
 * @typedef {object} Line
 * @property {number} time
 * @property {Host.Step[]} steps
 * @property {string} why
 * @property {"moved" | "undone" | "gone"} state
 * @property {boolean} isAutomatic
 * @property {() => Promise<{back: number, all: number} | null>} undo
 */

const PAGE = 50;
const list = element("#moves");
/** @type {Line[]} */
let shown = [];
/** How many of the newest automatic moves the user had not seen when they came to this page. */
let unseen = 0;
let loads = 0;

/**
 * @param {Host.LogEntry} entry
 * @returns {Line}
 */
function asked({ id, time, job, steps, brought_back: back }) {
  const state = back === countIn(steps) ? "undone" : "moved";
  return { time, steps, why: text(`job_${job}`), state, isAutomatic: false, undo: () => ask("undo", { id }) };
}

/**
 * @param {Host.Move} move
 * @returns {Line}
 */
function automatic(move) {
  const { key, source, folder, time, state } = move;
  const step = { source: source ?? "", folder, is_copy: false, traces: [traceOf(key)], marked_read: [] };
  const undo = async () => ({ back: await ask("undoStep", { step, time }), all: 1 });
  return { time, steps: [step], why: text("jobAutomatic", chanceInWords(move)), state, isAutomatic: true, undo };
}

/** @param {Host.Step[]} steps */
function countIn(steps) {
  return steps.reduce((sum, { traces }) => sum + traces.length, 0);
}

async function load(more = false) {
  const number = ++loads;
  const earlier = more ? shown : [];
  const automaticOffset = earlier.filter(({ isAutomatic }) => isAutomatic).length;
  const [folders, { moves }, { entries }] = await Promise.all([
    loadFolders(),
    ask("moves", { offset: automaticOffset, limit: PAGE }),
    input("#only-automatic").checked
      ? { entries: [] }
      : ask("log", { offset: earlier.length - automaticOffset, limit: PAGE }),
  ]);
  if (number !== loads) {
    return;
  }
  const lines = [...moves.map(automatic), ...entries.map(asked)].sort((a, b) => b.time - a.time).slice(0, PAGE);
  shown = [...earlier, ...lines];
  const isNew = new Set(shown.filter(({ isAutomatic }) => isAutomatic).slice(0, unseen));
  const rows = new Map(lines.map((line) => [line, draw(line, folders, isNew.has(line))]));
  list[more ? "append" : "replaceChildren"](...rows.values());
  element("#count").textContent = text(shown.length ? "logExplanation" : "logEmpty");
  element("#more").hidden = lines.length < PAGE;
  await nameMessages(rows);
}

/**
 * The log holds no subjects. They come from the first message of each line, wherever that is now.
 *
 * @param {Map<Line, HTMLElement>} rows
 */
async function nameMessages(rows) {
  const leading = (/** @type {Line} */ { steps }) => steps[steps.length - 1];
  const unnamed = new Set(rows.keys());
  for (const place of /** @type {const} */ (["folder", "source"])) {
    for (const [folderId, lines] of Map.groupBy(unnamed, (line) => leading(line)[place])) {
      const traces = lines.map((line) => leading(line).traces[0]);
      const found = /** @type {ShownHeader[]} */ (await findMessages(folderId, traces).catch(() => []));
      const headers = new Map(found.map((header) => [traceOf(keyOf(header)), header]));
      for (const [line, row] of rows) {
        const header = headers.get(leading(line).traces[0]);
        if (header && unnamed.delete(line)) {
          fill(row, { ".subject": header.subject, ".author": header.author });
        }
      }
    }
  }
  rows.forEach((row, line) => unnamed.has(line) && fill(row, { ".subject": text("logElsewhere") }));
}

/**
 * @param {Line} line
 * @param {import("../common/folders.js").Folders} folders
 * @param {boolean} isNew
 */
function draw({ time, steps, why, state, undo }, folders, isNew) {
  const row = instantiate("#move");
  row.classList.toggle("unseen", isNew);
  const when = new Date(time * 1000).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const paths = new Set(steps.map(({ folder }) => folders.byKey.get(folder)?.path ?? text("logFolderGone")));
  const count = countIn(steps) > 1 ? text("selectedMessages", countIn(steps)) : "";
  const copied = steps.every((step) => step.is_copy) ? text("logCopied") : "";
  fill(row, {
    ".subject": "…",
    ".path": [...paths].join(", "),
    ".time": [when, why, count, copied].filter(Boolean).join(" · "),
    ".state": state === "moved" ? "" : text(`log_${state}`),
  });
  const button = element("button", row);
  button.hidden = state !== "moved" || !steps[0].source;
  on(button, "click", async () => {
    fill(row, { ".state": text("working") });
    const undone = await undo().finally(() => fill(row, { ".state": "" }));
    button.hidden = undone?.back === undone?.all;
    fill(row, { ".state": button.hidden ? text("log_undone") : undoneInWords(undone) });
    // The list may have been loaded again meanwhile.
    await (row.isConnected || load());
  });
  return row;
}

on(element("#more"), "click", () => load(true));
on(element("#only-automatic"), "change", () => load());
document.addEventListener("visibilitychange", () => document.hidden || load());
startPage(load, async ({ unseenMoves }) => {
  if (unseenMoves && !document.hidden) {
    unseen += unseenMoves;
    await ask("logSeen");
    await load();
  }
});
