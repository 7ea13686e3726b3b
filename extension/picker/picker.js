// The popup under "Suggest folder". It only chooses: the background page moves, and outlives it.

import { ask, element, instantiate, showProblem, showProgress, translatePage, watchProgress } from "../common/page.js";
import { reportOf } from "../common/problem.js";
import { percent, text } from "../common/text.js";

/** @typedef {import("../background/commands.js").Suggestion} Suggestion */

const list = element("#suggestions");
/** @type {Suggestion[]} */
let suggestions = [];
let selected = 0;
let moving = false;

// Taken once, so that what moves is what was on screen when the popup opened.
const displayed = messenger.tabs
  .query({ active: true, currentWindow: true })
  .then(([tab]) => messenger.messageDisplay.getDisplayedMessages(tab.id))
  .then(({ messages }) => (messages.length === 1 ? messages[0] : null));

/** @param {string} name Empty for no note. */
function showNote(name) {
  element("#note").hidden = !name;
  element("#note").textContent = name && text(name);
}

/** @param {unknown} error */
function fail(error) {
  showNote("");
  list.hidden = true;
  showProblem(reportOf(error));
  element("#retry").focus();
}

async function load() {
  showProblem(null);
  showNote("thinking");
  const message = await displayed;
  if (!message) {
    showNote("noMessage");
    return;
  }
  const { folders, unsure } = await ask("suggest", { messageId: message.id });
  suggestions = folders;
  list.replaceChildren(...suggestions.map(row));
  list.hidden = !suggestions.length;
  if (suggestions.length) {
    showNote(unsure ? "noGoodGuess" : "");
    select(0);
    list.focus();
  } else {
    showNote("noFolders");
  }
}

/**
 * @param {Suggestion} suggestion
 * @param {number} position
 */
function row({ path, accountName, probability, reason }, position) {
  const item = instantiate("#row");
  item.id = `suggestion-${position}`;
  item.title = reason;
  element(".path", item).textContent = path;
  element(".account", item).textContent = accountName;
  element(".confidence", item).textContent = probability < 0.01 ? `<${percent(0.01)}` : percent(probability);
  element(".reason", item).textContent = reason;
  item.addEventListener("click", () => fileIn(position));
  return item;
}

/** @param {number} position */
function select(position) {
  selected = (position + suggestions.length) % suggestions.length;
  [...list.children].forEach((item, at) => item.setAttribute("aria-selected", String(at === selected)));
  list.setAttribute("aria-activedescendant", list.children[selected].id);
}

/** @param {number} position */
async function fileIn(position) {
  if (moving) {
    return;
  }
  moving = true;
  try {
    await ask("move", { messageId: (await displayed)?.id, folderId: suggestions[position].key });
    window.close();
  } catch (error) {
    moving = false;
    fail(error);
  }
}

/** @type {Record<string, () => void>} */
const keys = {
  ArrowDown: () => select(selected + 1),
  ArrowUp: () => select(selected - 1),
  Home: () => select(0),
  End: () => select(-1),
  Enter: () => fileIn(selected),
};

document.addEventListener("keydown", (event) => {
  // Enter on "Try again", if held down, must not file into a row that has only just appeared.
  if (!list.hidden && event.key in keys && !(event.key === "Enter" && event.repeat)) {
    event.preventDefault();
    keys[event.key]();
  }
});
element("#retry").addEventListener("click", () => load().catch(fail));

translatePage();
list.setAttribute("aria-label", text("suggestedFolders"));
watchProgress(showProgress);
load().catch(fail);
