// The popup under "Suggest folder". It only chooses: the background page moves, and outlives it.

import { Chooser } from "../common/chooser.js";
import { loadFolders } from "../common/folders.js";
import { ask, element, input, translatePage } from "../common/page.js";
import { reportOf } from "../common/problem.js";
import { createNotices, showProblem, showProgress, watchProgress } from "../common/status.js";
import { text } from "../common/text.js";

/** @typedef {import("../background/features/suggesting.js").Ranking} Ranking */
/** @typedef {string | import("../background/features/filing.js").Place | null} Destination Null for Archive. */

// A key that comes this soon after the keyboard has, may not be the first that was typed.
const MID_WORD_MS = 200;
const PAUSE_MS = 800;
const [KEYBOARD_CHECKS, CHECK_PAUSE_MS] = [12, 40];

const field = input("#search");
const folders = loadFolders();
// Taken once, so that what moves is what was selected when the picker opened.
const claimed = ask("selection");
const selection = claimed.then(({ headers }) => headers);
/** @type {Promise<Ranking | null>} Null after a failure. Typing still finds folders then. */
let ranking;
/** @type {Ranking["folders"]} */
let known = [];
/** Keys have reached Thunderbird instead. Until the text is begun again, it may lack its first letters. */
let lacksLetters = false;
let warnedAt = Infinity;
let isLeaving = false;

const chooser = new Chooser(field, element("#suggestions"), (typed) => rowsFor(typed).catch(fail), fileIn);

/** @param {string} name Empty for no note. */
function showNote(name) {
  element("#note").hidden = !name;
  element("#note").textContent = name && text(name);
}

/** @param {unknown} error */
function fail(error) {
  showNote("");
  showProblem(reportOf(error));
  return [];
}

/** @param {Promise<Ranking | null>} asked */
function showRanking(asked) {
  showProblem(null);
  showNote("thinking");
  ranking = asked
    .then((answer) => {
      known = answer?.folders ?? [];
      return answer;
    })
    .catch((error) => {
      fail(error);
      return null;
    });
  field.focus();
  return chooser.refresh();
}

/**
 * @param {string} typed
 * @returns {Promise<import("../common/chooser.js").Row<Destination>[]>}
 */
async function rowsFor(typed) {
  const [all, headers] = await Promise.all([folders, selection]);
  const account = headers.at(0)?.folder?.accountId ?? "";
  if (!headers.length) {
    showNote("noMessage");
    return [];
  }
  if (typed) {
    const { firstKey = Infinity, focused = 0 } = field.dataset;
    const mayBeMidWord = Number(firstKey) - Number(focused) < MID_WORD_MS;
    const rows = all.rows(typed, headers, known, mayBeMidWord);
    const place = all.placeFor(typed, account);
    showNote(rows.length ? "" : "noMatch");
    const create = place && { ...all.row({ ...place, key: "" }, account), value: place, deliberate: true };
    const found = lacksLetters ? rows.map((row) => ({ ...row, deliberate: true })) : rows;
    return create ? [...found, { ...create, path: text("createFolder", place.path) }] : found;
  }
  const answer = await ranking;
  if (answer && !field.value.trim()) {
    showNote(noteFor(answer, headers.length));
  }
  // Enter does not file by a guess that MailMind itself doubts.
  const deliberate = answer?.unsure || lacksLetters;
  const rows = (answer?.folders ?? []).map((suggestion) => ({ ...all.row(suggestion, account), deliberate }));
  // It stands last, where ↑ reaches it at once, because the user has asked for a folder.
  return answer?.usually === "archived" ? [...rows, { value: null, path: text("archive"), deliberate }] : rows;
}

/**
 * @param {Ranking} answer
 * @param {number} count
 */
function noteFor({ folders: suggested, unsure, usually }, count) {
  if (usually) {
    return `usually_${usually}`;
  }
  return !suggested.length ? "noFolders" : !unsure ? "" : count > 1 ? "noCommonFolder" : "noGoodGuess";
}

function warnOfSlips() {
  if (warnedAt === Infinity) {
    [warnedAt, lacksLetters] = [performance.now(), true];
    element("#slips").hidden = false;
    chooser.refresh();
  }
}

/**
 * @param {Destination} destination
 * @param {boolean} copy
 */
async function fileIn(destination, copy) {
  // Archiving always moves.
  if (isLeaving || (copy && !destination)) {
    return;
  }
  isLeaving = true;
  try {
    showProblem(null);
    if (typeof destination === "object" && destination) {
      showNote("creating");
    }
    if (await ask("filePicked", { headers: await selection, destination, copy, isWarned: warnedAt < Infinity })) {
      window.close();
    } else {
      isLeaving = false;
      warnOfSlips();
    }
  } catch (error) {
    isLeaving = false;
    fail(error);
  }
}

async function describeSelection() {
  const headers = await selection;
  if (headers.length > 1) {
    element("#about").textContent = text("selectedMessages", headers.length);
  } else if (headers.length && (await ranking)) {
    element("#about").textContent = await ask("relationship", { header: headers[0] });
  }
}

async function reportKeyboard() {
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

translatePage();
element("footer").before(...createNotices(() => showRanking(selection.then((headers) => ask("suggest", { headers })))));
// A popup closes by itself, but the picker's own window does not.
document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape") {
    isLeaving = true;
    window.close();
  }
});
document.addEventListener("mousedown", (event) => {
  if (!(/** @type {Element} */ (event.target).closest("input, button, code"))) {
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
watchProgress(showProgress);

// The rows come first. A failure here has been shown there.
const shown = showRanking(ask("suggest", {}));
shown.then(describeSelection).catch(() => {});
shown.then(() => ask("explain")).catch(fail);
field.dataset.isReady = "yes";
if (field.dataset.hasEnter) {
  chooser.press("Enter");
}
ask("hasSlips").then((hasAny) => hasAny && warnOfSlips());
const whenFocused =
  document.hasFocus() || field.dataset.focused || new Promise((end) => addEventListener("focus", end));
Promise.resolve(whenFocused)
  .then(reportKeyboard)
  .catch(() => {});
