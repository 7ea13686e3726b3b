// What each folder has learned, and its settings.

import { loadFolders } from "../common/folders.js";
import { ask, create, element, fill, input, instantiate } from "../common/page.js";
import { Search } from "../common/search.js";
import { day, exactPercent, text } from "../common/text.js";
import { attempt, on, startPage } from "./parts/frame.js";

/** @typedef {import("../common/folders.js").Folder} Folder */

const PAGE = 100;
const ROLES = /** @type {const} */ (["filing", "inbox", "sent", "archive", "drafts", "view", "junk", "trash"]);
const NEVER_READ = ["drafts", "view", "junk", "trash"];

/** @type {import("../common/folders.js").Folders} */
let folders;
/** @type {Search<Folder>} */
let search;
/** @type {Host.Reply<"settings">} */
let settings;
/** @type {Map<string, Host.FolderStatus>} */
let statuses;
/** @type {Map<string, HTMLElement>} By the folder's key. */
let rows = new Map();
let limit = PAGE;
/** @type {Map<string, boolean>} By the folder's key. */
const listedLast = new Map();

/** @type {Host.Reply<"track_record">["thresholds"]} */
let thresholds = {};
let isReplaying = false;

/** @param {import("../background/sync/progress.js").Progress} progress */
async function follow({ phase }) {
  await exchange();
  // The replay would compete with learning, and be out of date at once.
  if (phase === "idle" && !isReplaying) {
    isReplaying = true;
    ({ thresholds } = await ask("track_record", {}).finally(() => (isReplaying = false)));
    show();
  }
}

/** @param {Host.Request<"settings">} changes */
async function exchange(changes = {}) {
  settings = await ask("settings", changes);
  const [all, status] = await Promise.all([loadFolders(), ask("status")]);
  folders = all;
  statuses = new Map(status.folders.map((folder) => [folder.key, folder]));
  const { own = [], others = [] } = Object.groupBy(folders.all, ({ key }) => (isListedLast(key) ? "others" : "own"));
  search = new Search([...own, ...others], ({ path }) => path);
  show();
}

/** @param {string} key Decided once, so that a row stays in place when its role is changed. */
function isListedLast(key) {
  const isLast = listedLast.get(key) ?? NEVER_READ.includes(folders.byKey.get(key)?.entry?.role ?? "");
  listedLast.set(key, isLast);
  return isLast;
}

function show() {
  const found = search.find(input("#search").value);
  const shown = found.slice(0, limit);
  const isSame = shown.map(({ key }) => key).join("\n") === [...rows.keys()].join("\n");
  rows = new Map(shown.map((folder) => [folder.key, update(rows.get(folder.key) ?? draw(folder), folder)]));
  // Rows that are put in again lose the focus.
  if (!isSame) {
    element("#folders").replaceChildren(...rows.values());
  }
  element("#more").hidden = found.length <= limit;
}

/**
 * @param {HTMLElement} row
 * @param {Folder} folder
 */
function update(row, { key, account, entry, isUnreachable }) {
  const status = statuses.get(key);
  // The host has no entries while learning is stopped, which is the time to exclude a folder before it is read.
  const exclusion =
    entry?.excluded_by ?? settings.excluded.find((id) => id === account || `${key}/`.startsWith(`${id}/`));
  const closedBy = settings.closed.find((id) => `${key}/`.startsWith(`${id}/`));
  const reading = status ? text("stateMessages", status.messages) : text(entry?.may_be ? "stateHeld" : "stateNotRead");
  const states = [
    entry && entry.role !== "filing" && !isUnreachable ? text(`role_${entry.role}`) : "",
    key in settings.automatic ? text("stateAutomatic") : "",
    closedBy ? text("stateClosed") : "",
    status?.skipped ? text("stateSkipped", status.skipped) : "",
    exclusion ? text("stateExcluded") : reading,
  ];
  fill(row, { ".state": states.filter(Boolean).join(" · ") });
  const isReady = key in thresholds && !(key in settings.automatic) && !closedBy && Boolean(status);
  fill(row, { ".ready": isReady ? text("stateReady") : "" });
  input(".excluded", row).checked = Boolean(exclusion);
  input(".excluded", row).disabled = Boolean(exclusion?.includes("://") && exclusion !== key) || exclusion === account;
  input(".excluded", row).dataset.entry = exclusion ?? key;
  input(".automatic", row).checked = key in settings.automatic;
  input(".closed", row).checked = Boolean(closedBy);
  input(".closed", row).disabled = Boolean(closedBy) && !settings.closed.includes(key);
  input(".role", row).value = entry?.role ?? "filing";
  input(".role", row).disabled = !entry?.can_change_role;
  row.classList.toggle("is-read", Boolean(status));
  row.classList.toggle("is-filing", status?.role === "filing");
  return row;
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
    const { checked, dataset } = input(".excluded", row);
    await exchange({ excluded: { [dataset.entry ?? key]: checked } });
    await describe(row, key);
  });
  element(".role", row).append(...ROLES.map((role) => create("option", { value: role }, text(`role_${role}`))));
  on(input(".role", row), "change", async () => {
    await exchange({ roles: { [key]: ROLES.find((role) => role === input(".role", row).value) ?? null } });
    await describe(row, key);
  });
  on(input(".automatic", row), "change", async () => {
    await exchange({ automatic: { [key]: input(".automatic", row).checked } });
    await describe(row, key);
  });
  on(input(".closed", row), "change", () => exchange({ closed: { [key]: input(".closed", row).checked } }));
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
    const unread = folders.byKey.get(key)?.isUnreachable ? text("problemSlash") : text("learnedExcluded");
    fill(row, { ".learned": statuses.has(key) ? text("learnedPeople") : unread });
    return;
  }
  // The figure comes first: until it is there, automatic filing can only be turned off.
  input(".automatic", row).disabled = !(key in settings.automatic);
  fill(row, { ".threshold": text("replaying") });
  const [{ messages, latest, correspondents }, { classes }] = await Promise.all([
    ask("describe_folder", { folder: key }),
    ask("classes", {}),
  ]);
  const people = correspondents.map(([address, count]) => `${address} (${count.toLocaleString()})`).join(", ");
  fill(row, {
    ".learned": messages ? text("learned", people, latest ? day(latest) : "–") : text("learnedNothing"),
  });
  const options = classes.map(({ id, name }) =>
    create("option", { value: name, selected: id === settings.folder_classes[key] }, name),
  );
  element(".class", row).replaceChildren(create("option", { value: "" }, text("guessed")), ...options);

  const { thresholds: measured, stopped } = await ask("track_record", {});
  const found = measured[key];
  input(".automatic", row).disabled = !found && !(key in settings.automatic);
  const record = found ? text("threshold", exactPercent(found.right), found.sample) : text("thresholdNone");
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
startPage(exchange, follow);
