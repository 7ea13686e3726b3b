// A whole folder, grouped by where its messages belong.

import { listMessages, pages } from "../background/thunderbird/lists.js";
import { loadFolders } from "../common/folders.js";
import { whereAre } from "../common/keys.js";
import { ask, element, input } from "../common/page.js";
import { text, undoneInWords } from "../common/text.js";
import { choose } from "./parts/dialogs.js";
import { attempt, on, startPage } from "./parts/frame.js";
import { Group } from "./parts/group.js";
import { Rows } from "./parts/rows.js";

/** @typedef {import("./parts/group.js").Entry} Entry */

const FIRST_BATCH = 12;
const BATCH = 50;

const list = element("#groups");
const rows = new Rows(list);
/** @type {import("../common/folders.js").Folders} */
let folders;
/** @type {import("../common/folders.js").Folder | undefined} */
let source;
/** @type {Map<string, Group>} By folder id, or by the name of the title of a group that has no folder. */
let groups = new Map();
/** @type {string[]} The id of each batch in the log. */
const undos = [];
/** Once the user is at work, groups keep their places and gain no message. */
let touched = false;
let loads = 0;
/** Moves take turns, because Thunderbird refuses a second one while a folder is busy. */
let moving = Promise.resolve(0);

/** @type {import("./parts/group.js").Hooks} */
const hooks = {
  accept: (group) => file(group, group.chosen(), group.folderId ?? ""),
  async redirect(group, entries) {
    const headers = entries.map(({ header }) => header);
    const ranking = ask("suggest", { headers, together: true }).catch(() => null);
    const folderId = await choose(text("redirectTitle", entries.length), async (typed) => {
      const suggested = (await ranking)?.folders ?? [];
      const others = suggested.filter(({ key }) => key !== group.folderId);
      const { account, folder: except } = whereAre(headers);
      return typed
        ? (await folders.finder()).rows(typed, { account, except, suggestions: others })
        : others.map((one) => folders.row(one, account));
    });
    if (folderId) {
      await file(group, entries, folderId);
    }
  },
  next: (row) => rows.focus(rows.neighbour(row, 1)),
};

/**
 * @param {Group} group
 * @param {Entry[]} entries
 * @param {string} folderId
 */
async function file(group, entries, folderId) {
  const isWhole = entries.length === group.chosen().length;
  const following = group.element.nextElementSibling?.querySelector(".row");
  const next = isWhole ? following : entries[0].row && rows.neighbour(entries[0].row, 1);
  group.remove(entries);
  if (!group.entries.length) {
    group.element.remove();
  }
  rows.focus(next ?? rows.all().at(-1));
  if (entries.length) {
    const moved = moving.then(() => ask("fileReviewed", { headers: entries.map(({ header }) => header), folderId }));
    moving = moved.then(
      (id) => undos.push(id),
      () => 0,
    );
    // After a failure only a new listing says what is still here.
    await moved.catch((error) => load().then(() => Promise.reject(error)));
    input("#undo").disabled = false;
    element("#count").textContent = text("reviewMoved", entries.length, folders.byKey.get(folderId)?.path ?? "");
  }
}

async function undo() {
  await moving;
  const id = undos.pop();
  input("#undo").disabled = !undos.length;
  if (id) {
    const undone = await ask("undo", { id }).catch((error) => {
      undos.push(id);
      throw error;
    });
    await load();
    element("#count").textContent = undoneInWords(undone);
  }
}

/**
 * @param {ShownHeader} header
 * @param {Host.RankedFolder | undefined} best
 * @param {Host.Reply<"suggest">["usually"]} usually
 */
function add(header, best, usually) {
  const folder = best && !best.unsure && !usually ? best : null;
  const key = folder?.key ?? (usually ? `group_${usually}` : "noGoodGuessGroup");
  let group = groups.get(key);
  if (!group) {
    group = new Group(folder?.key ?? null, folder ? folders.row(folder, source?.account) : { path: text(key) }, hooks);
    groups.set(key, group);
  }
  group.entries.push({ header, probability: best?.probability ?? 0, by_rule: best?.by_rule, skipped: false });
}

function arrange() {
  const surestFirst = [...groups.values()].sort((a, b) => b.confidence - a.confidence);
  surestFirst.forEach((group) => {
    group.sort();
    group.draw();
  });
  if (touched) {
    list.append(...surestFirst.map((group) => group.element));
  } else {
    list.replaceChildren(...surestFirst.map((group) => group.element));
    list.querySelector("[tabindex='0']")?.setAttribute("tabindex", "-1");
  }
  rows.ready();
}

async function load() {
  const number = ++loads;
  folders = await loadFolders();
  const asked = source?.key ?? new URLSearchParams(location.search).get("folder") ?? (await ask("defaultInbox"));
  source = folders.byKey.get(asked ?? "");
  element("#source").textContent = source
    ? text("reviewSource", source.path, folders.accounts.get(source.account) ?? "")
    : text("chooseFolder");
  [groups, touched] = [new Map(), false];
  list.replaceChildren();
  element("#count").textContent = source ? text("working") : "";
  let count = 0;
  for await (const page of source ? pages(await listMessages({ folderId: source.key }), BATCH) : []) {
    for (let headers; (headers = page.splice(0, count ? BATCH : FIRST_BATCH)).length;) {
      const { rankings, usually } = await ask("rank", { headers });
      if (number !== loads) {
        return;
      }
      headers.forEach((header, at) => add(/** @type {ShownHeader} */ (header), rankings[at][0], usually[at]));
      count += headers.length;
      element("#count").textContent = text("reviewLoading", count);
      if (!touched) {
        arrange();
      }
    }
  }
  element("#count").textContent = source ? text(count ? "reviewCount" : "reviewEmpty", count) : "";
  arrange();
}

function holdStill() {
  // What is ranked from now on waits for the end, and then forms groups of its own below.
  groups = touched ? groups : new Map();
  touched = true;
}

list.addEventListener("keydown", holdStill, true);
list.addEventListener("pointerdown", holdStill, true);
on(element("#undo"), "click", undo);
on(element("#source"), "click", async () => {
  const key = await choose(text("chooseFolder"), async (typed) => (await folders.finder()).rows(typed));
  if (key) {
    source = folders.byKey.get(key);
    element("#source").blur();
    await load();
  }
});
document.addEventListener("keydown", (event) => {
  if ((event.ctrlKey || event.metaKey) && event.key === "z" && !(event.target instanceof HTMLInputElement)) {
    event.preventDefault();
    attempt(undo)();
  }
});
startPage(load);
