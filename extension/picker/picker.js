// The popup under "Suggest folder". It only chooses: the background page moves, and outlives it.

import { Chooser } from "../common/chooser.js";
import { loadFolders } from "../common/folders.js";
import { ask, element, input, translatePage } from "../common/page.js";
import { reportOf } from "../common/problem.js";
import { createNotices, showProblem, showProgress, watchProgress } from "../common/status.js";
import { text } from "../common/text.js";

/** @typedef {import("../background/suggesting.js").Ranking} Ranking */
/** @typedef {string | {path: string} | typeof ARCHIVE} Target A folder's id, where to create one, or Archive. */

const ARCHIVE = Symbol("archive");

const field = input("#search");
const folders = loadFolders();
// Taken once, so that what moves is what was selected when the picker opened.
/** @type {Promise<MessageHeader[]>} */
const selection = ask("selection");
/** @type {Promise<Ranking | null>} Null after a failure. Typing still finds folders then. */
let ranking;
/** @type {Ranking["folders"]} */
let known = [];
let pressedEarly = false;
let filing = false;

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
 * @returns {Promise<import("../common/chooser.js").Row<Target>[]>}
 */
async function rowsFor(typed) {
  const [all, [first]] = await Promise.all([folders, selection]);
  const account = first?.folder?.accountId ?? "";
  if (!first) {
    showNote("noMessage");
    return [];
  }
  if (typed) {
    const rows = all.rows(typed, first.folder, known);
    const place = all.placeFor(typed, account);
    showNote(rows.length ? "" : "noMatch");
    const create = place && { ...all.row({ ...place, key: "" }, account), value: place, deliberate: true };
    return create ? [...rows, { ...create, path: text("createFolder", place.path) }] : rows;
  }
  const answer = await ranking;
  if (answer && !field.value.trim()) {
    showNote(noteFor(answer));
  }
  // An Enter that came before the rows must not file by a guess that the user has never seen.
  const deliberate = pressedEarly && answer?.unsure;
  const rows = (answer?.folders ?? []).map((suggestion) => ({ ...all.row(suggestion, account), deliberate }));
  // It stands last, where ↑ reaches it at once, because the user has asked for a folder.
  return answer?.usually === "archived" ? [...rows, { value: ARCHIVE, path: text("archive"), deliberate }] : rows;
}

/** @param {Ranking} answer */
function noteFor({ folders: suggested, unsure, usually }) {
  if (usually) {
    return `usually_${usually}`;
  }
  return !suggested.length ? "noFolders" : unsure ? "noGoodGuess" : "";
}

/**
 * @param {Target} target
 * @param {boolean} copy
 */
async function fileIn(target, copy) {
  // Archiving always moves.
  if (filing || (copy && target === ARCHIVE)) {
    return;
  }
  filing = true;
  try {
    const messageIds = (await selection).map(({ id }) => id);
    if (target === ARCHIVE) {
      await ask("archive", { messageIds });
    } else if (typeof target === "string") {
      await ask("file", { messageIds, copy, folderId: target });
    } else {
      await ask("fileInNew", { messageIds, copy, place: target });
    }
    window.close();
  } catch (error) {
    filing = false;
    fail(error);
  }
}

async function describeSelection() {
  const headers = await selection;
  if (headers.length > 1) {
    element("#about").textContent = text("selectedMessages", headers.length);
  } else if (headers.length && (await ranking)) {
    const found = await ask("relationship", { header: headers[0] });
    element("#about").textContent = found ? found.sides.join(" → ") + (found.confirmed ? "" : "?") : "";
  }
}

translatePage();
element("footer").before(...createNotices(() => showRanking(selection.then((headers) => ask("suggest", { headers })))));
document.addEventListener("keydown", ({ key }) => {
  pressedEarly ||= key === "Enter" && element("#suggestions").hidden === true;
  // A popup closes by itself, but the picker's own window does not.
  if (key === "Escape") {
    window.close();
  }
});
watchProgress(showProgress);
// The rows come first. A failure here has been shown there.
showRanking(ask("suggest"))
  .then(describeSelection)
  .catch(() => {});
