// What each folder has learned, and its settings.

import { loadFolders } from "../common/folders.js";
import { ask, create, element, fill, input, instantiate } from "../common/page.js";
import { Search } from "../common/search.js";
import { day, exactPercent, text } from "../common/text.js";
import { attempt, on, startPage } from "./parts/frame.js";

/** @typedef {import("../background/folders.js").Folder} Folder */

const PAGE = 100;

/** @type {import("../common/folders.js").Folders} */
let folders;
/** @type {Search<Folder>} */
let search;
/** @type {import("../background/settings.js").Settings} */
let settings;
/** @type {Map<string, import("../background/folders.js").FolderStatus>} */
let statuses;
/** @type {Map<Folder, HTMLElement>} */
let rows = new Map();
let limit = PAGE;

/** @param {Folder} folder */
function exclusion({ key, account }) {
  return settings.excluded.find((id) => id === account || `${key}/`.startsWith(`${id}/`));
}

/** @param {object} changes */
async function exchange(changes = {}) {
  settings = await ask("settings", changes);
  /** @type {{folders: import("../background/folders.js").FolderStatus[]}} */
  const status = await ask("status");
  statuses = new Map(status.folders.map((folder) => [folder.key, folder]));
  rows.forEach(update);
}

async function load() {
  [folders] = await Promise.all([loadFolders(), exchange()]);
  search = new Search(folders.all, ({ path }) => path);
  show();
}

function show() {
  const found = search.find(input("#search").value).filter((folder) => statuses.has(folder.key) || exclusion(folder));
  rows = new Map(found.slice(0, limit).map((folder) => [folder, rows.get(folder) ?? draw(folder)]));
  rows.forEach(update);
  element("#folders").replaceChildren(...rows.values());
  element("#more").hidden = found.length <= limit;
}

/**
 * @param {HTMLElement} row
 * @param {Folder} folder
 */
function update(row, folder) {
  const { key } = folder;
  const status = statuses.get(key);
  const states = [
    key in settings.automatic ? text("stateAutomatic") : "",
    status?.skipped ? text("stateSkipped", status.skipped) : "",
    exclusion(folder) ? text("stateExcluded") : text("stateMessages", status?.messages ?? 0),
  ];
  fill(row, { ".state": states.filter(Boolean).join(" · ") });
  input(".excluded", row).checked = Boolean(exclusion(folder));
  input(".excluded", row).disabled = (exclusion(folder) ?? key) !== key;
  input(".automatic", row).checked = key in settings.automatic;
  row.classList.toggle("is-read", Boolean(status));
  row.classList.toggle("is-filing", status?.role === "filing");
}

/** @param {Folder} folder */
function draw(folder) {
  const { key } = folder;
  const row = instantiate("#folder");
  row.dataset.key = key;
  fill(row, {
    ".path": folder.path,
    ".account": folders.accounts.size > 1 ? (folders.accounts.get(folder.account) ?? "") : "",
  });
  row.addEventListener(
    "toggle",
    attempt(() => row.hasAttribute("open") && describe(row, key)),
  );
  on(input(".excluded", row), "change", async () => {
    await exchange({ excluded: { [key]: input(".excluded", row).checked } });
    await describe(row, key);
  });
  on(input(".automatic", row), "change", async () => {
    await exchange({ automatic: { [key]: input(".automatic", row).checked } });
    await describe(row, key);
  });
  on(input(".class", row), "change", () => exchange({ folder_classes: { [key]: input(".class", row).value || null } }));
  on(element(".retrain", row), "click", () => ask("retrain", { folderIds: [key] }));
  on(element(".tag", row), "click", async () => {
    fill(row, { ".tagged": text("working") });
    fill(row, { ".tagged": text("tagged", await ask("tagFolder", { folderId: key })) });
  });
  return row;
}

/**
 * @param {HTMLElement} row
 * @param {string} key
 */
async function describe(row, key) {
  if (statuses.get(key)?.role !== "filing") {
    fill(row, { ".learned": text(statuses.has(key) ? "learnedPeople" : "learnedExcluded") });
    return;
  }
  // The figure comes first: until it is there, automatic filing can only be turned off.
  input(".automatic", row).disabled = !(key in settings.automatic);
  fill(row, { ".threshold": text("replaying") });
  /** @type {[{messages: number, latest: number | null, correspondents: [string, number][]}, {classes: {id: string, name: string}[]}]} */
  const [{ messages, latest, correspondents }, { classes }] = await Promise.all([
    ask("describe_folder", { folder: key }),
    ask("classes"),
  ]);
  const people = correspondents.map(([address, count]) => `${address} (${count.toLocaleString()})`).join(", ");
  fill(row, {
    ".learned": messages ? text("learned", people, latest ? day(latest) : "–") : text("learnedNothing"),
  });
  const options = classes.map(({ id, name }) =>
    create("option", { value: name, selected: id === settings.folder_classes[key] }, name),
  );
  element(".class", row).replaceChildren(create("option", { value: "" }, text("guessed")), ...options);

  const { thresholds, stopped } = await ask("track_record");
  const found = thresholds[key];
  input(".automatic", row).disabled = !found && !(key in settings.automatic);
  const figures = found && [exactPercent(found.right), found.sample];
  const record = figures ? text("threshold", ...figures) : text("thresholdNone");
  fill(row, { ".threshold": stopped.includes(key) ? `${record} ${text("thresholdStopped")}` : record });
}

on(input("#search"), "input", () => {
  limit = PAGE;
  return show();
});
on(element("#more"), "click", () => {
  limit += PAGE;
  return show();
});
startPage(load, () => (rows.size ? exchange() : load()));
