// The lexicon behind relationships: a word's counts as a chart, to edit, export and import.

import { ask, element, fill, input, instantiate } from "../common/page.js";
import { text } from "../common/text.js";
import { saveFile, whenFileIsChosen } from "./parts/files.js";
import { on, startPage } from "./parts/frame.js";

const SIDES = /** @type {const} */ (["sender", "recipient"]);
let word = "";
/** @type {Map<string, HTMLElement>} By class. An edit keeps the rows, and so the focus. */
let rows = new Map();

/** @param {{edit?: Host.Edit, reset?: boolean}} changes */
async function lookUp(changes = {}) {
  const { scores } = await ask("word", { word, ...changes });
  const largest = Math.max(...scores.flatMap(({ counts }) => counts));
  if (!changes.edit) {
    const shown = scores.filter(({ counts }) => input("#all").checked || !largest || counts.some(Boolean));
    shown.sort((a, b) => Math.max(...b.counts) - Math.max(...a.counts));
    rows = new Map(shown.map(({ label }) => [label, draw(label)]));
    element("tbody").replaceChildren(...rows.values());
  }
  for (const { label, counts, factors } of scores) {
    rows
      .get(label)
      ?.querySelectorAll("input")
      .forEach((field, side) => (field.valueAsNumber = counts[side]));
    rows
      .get(label)
      ?.querySelectorAll("progress")
      .forEach((gauge, side) => {
        gauge.value = counts[side] / (largest || 1);
        gauge.title = gauge.ariaLabel = text("wordFactor", factors[side]);
      });
  }
  element("#said").textContent = largest ? "" : text("wordUnknown");
  element("#result").hidden = false;
}

/** @param {string} label */
function draw(label) {
  const row = instantiate("#score");
  fill(row, { ".label": label });
  row.querySelectorAll("input").forEach((field, side) => {
    field.ariaLabel = `${label}: ${text(`side_${SIDES[side]}`)}`;
    on(
      field,
      "change",
      () => field.reportValidity() && lookUp({ edit: { side: SIDES[side], label, count: field.valueAsNumber || 0 } }),
    );
  });
  return row;
}

on(element("#lookup"), "submit", () => {
  word = input("#word").value;
  return lookUp();
});
on(element("#all"), "change", lookUp);
on(element("#reset"), "click", () => lookUp({ reset: true }));
on(element("#export"), "click", async () => saveFile("mailmind-lexicon.csv", (await ask("export_words", {})).content));
whenFileIsChosen(async (file) => {
  const { words } = await ask("import_words", file);
  if (word) {
    await lookUp();
  }
  element("#said").textContent = text("wordsImported", words);
});
startPage(() => input("#word").focus());
