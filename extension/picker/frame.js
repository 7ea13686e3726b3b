// What the picker is whatever it is opened for: a field, rows, a note, and care about keys that came too early.

import { Chooser } from "../common/chooser.js";
import { ask, create, element, input } from "../common/page.js";
import { reportOf } from "../common/problem.js";
import { showProblem } from "../common/status.js";
import { text } from "../common/text.js";

/**
 * @typedef {import("../common/chooser.js").Keys} Keys
 * @typedef {(keys: Keys) => Promise<boolean>} Action What a row does. True if the picker is done then.
 * @typedef {import("../common/chooser.js").Row<Action>} Row
 * @typedef {(typed: string) => Promise<Row[]>} RowsFor
 */

// A key that comes this soon after the keyboard has, may not be the first that was typed.
const MID_WORD_MS = 200;
const PAUSE_MS = 800;
const [KEYBOARD_CHECKS, CHECK_PAUSE_MS] = [12, 40];

export const field = input("#search");
/** @type {Promise<RowsFor>} */
let currentRows;
/** Keys have reached Thunderbird instead. Until the text is begun again, it may lack its first letters. */
let lacksLetters = false;
let warnedAt = Infinity;
let isLeaving = false;

export const chooser = new Chooser(field, element("#suggestions"), (typed) => rowsFor(typed).catch(fail), act);

/** @param {string} typed */
async function rowsFor(typed) {
  const rows = await (await currentRows)(typed);
  return lacksLetters ? rows.map((row) => ({ ...row, deliberate: true })) : rows;
}

/** @param {RowsFor | Promise<RowsFor>} rows */
export function showRows(rows) {
  currentRows = Promise.resolve(rows);
  field.focus();
  return chooser.refresh();
}

/** @param {string} note Empty for none. */
export function showNote(note) {
  element("#note").hidden = !note;
  element("#note").textContent = note;
}

/**
 * @param {string} searching The name of the field's text.
 * @param {string} keys The name of the text that says what the keys do.
 */
export function showPurpose(searching, keys) {
  field.placeholder = field.ariaLabel = text(searching);
  element("#keys").textContent = text(keys);
  element("#options").replaceChildren();
  element("#rule").hidden = element("#tag").hidden = true;
}

/**
 * @param {string} id
 * @param {string} label
 * @param {boolean} checked
 */
export function addOption(id, label, checked = false) {
  const box = create("input", { id, type: "checkbox", checked });
  // Enter must still reach the rows.
  box.addEventListener("change", () => field.focus());
  element("#options").append(create("label", {}, box, " ", label));
  return box;
}

/** @param {unknown} error */
export function fail(error) {
  showNote("");
  showProblem(reportOf(error));
  return [];
}

export function mayBeMidWord() {
  const { firstKey = Infinity, focused = 0 } = field.dataset;
  return Number(firstKey) - Number(focused) < MID_WORD_MS;
}

/** @param {(isWarned: boolean) => Promise<boolean>} command It refuses until the user has been told of stray keys. */
export async function unlessKeysSlipped(command) {
  const isDone = await command(warnedAt < Infinity);
  if (!isDone) {
    warnOfSlips();
  }
  return isDone;
}

function warnOfSlips() {
  if (warnedAt === Infinity) {
    [warnedAt, lacksLetters] = [performance.now(), true];
    element("#slips").hidden = false;
    chooser.refresh();
  }
}

/**
 * @param {Action} action
 * @param {Keys} keys
 */
async function act(action, keys) {
  if (isLeaving) {
    return;
  }
  isLeaving = true;
  try {
    showProblem(null);
    if (await action(keys)) {
      return window.close();
    }
  } catch (error) {
    fail(error);
  }
  isLeaving = false;
}

/** @param {Promise<{time: number}>} claimed */
async function reportKeyboard(claimed) {
  const latest = await ask("hasKeyboard");
  // Thunderbird keeps a popup that it could not show, and shows that one the next time.
  if (latest !== (await claimed).time) {
    location.reload();
  }
  // After N and other keys that go to another message, Thunderbird takes the keyboard back. Only a new popup gets it.
  for (let checks = 0; checks < KEYBOARD_CHECKS && !isLeaving; checks++) {
    if (!document.hasFocus() && (await ask("reopen"))) {
      return window.close();
    }
    await new Promise((resolve) => setTimeout(resolve, CHECK_PAUSE_MS));
  }
}

/** @param {Promise<{time: number}>} claimed */
export function takeKeyboard(claimed) {
  // A popup closes by itself, but the picker's own window does not.
  document.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") {
      isLeaving = true;
      window.close();
    }
  });
  document.addEventListener("mousedown", (event) => {
    if (!(/** @type {Element} */ (event.target).closest("input, #retry, code"))) {
      event.preventDefault();
    }
  });
  field.addEventListener("beforeinput", ({ inputType }) => {
    // Whoever deletes, or begins after a pause, has seen the text.
    if (inputType.startsWith("delete") || (!field.value && performance.now() - warnedAt > PAUSE_MS)) {
      lacksLetters = false;
      field.dataset.firstKey = "Infinity";
    }
  });
  addEventListener("pagehide", () => ask("closed"));

  field.dataset.isReady = "yes";
  if (field.dataset.earlyEnter) {
    chooser.press("Enter", JSON.parse(field.dataset.earlyEnter));
  }
  ask("hasSlips").then((hasAny) => hasAny && warnOfSlips());
  const whenFocused =
    document.hasFocus() || field.dataset.focused || new Promise((end) => addEventListener("focus", end));
  Promise.resolve(whenFocused)
    .then(() => reportKeyboard(claimed))
    .catch(() => {});
}
