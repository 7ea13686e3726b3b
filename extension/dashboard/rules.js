// The user's rules, and the folders that they have closed.

import { loadFolders } from "../common/folders.js";
import { ask, element, fill, instantiate } from "../common/page.js";
import { ruleInWords } from "../common/rules.js";
import { text } from "../common/text.js";
import { choose } from "./parts/dialogs.js";
import { saveBackup } from "./parts/files.js";
import { on, startPage } from "./parts/frame.js";
import { editRule } from "./parts/rule-form.js";

/** @type {import("../common/folders.js").Folders} */
let folders;

/** @param {Host.Request<"settings">} changes */
async function exchange(changes = {}) {
  const { rules, closed } = await ask("settings", changes);
  folders = await loadFolders();
  const byFolder = rules.toSorted((a, b) => nameOf(a.folder).path.localeCompare(nameOf(b.folder).path));
  element("#rules").replaceChildren(...byFolder.map((rule) => drawRule(rule, closed)));
  element("#closed").replaceChildren(...closed.map(drawClosed));
}

/** @param {string} key */
function nameOf(key) {
  const folder = folders.byKey.get(key);
  const account = folders.accounts.size > 1 && folder ? folders.accounts.get(folder.account) : "";
  return { path: folder?.path ?? key.replace(/^.*?:\/\//, ""), account: account ?? "" };
}

/**
 * @param {Host.Rule} saved
 * @param {string[]} closed
 */
function drawRule({ automatic_since: since, ...fields }, closed) {
  const rule = { ...fields, automatic: since !== null };
  const { entry } = folders.byKey.get(rule.folder) ?? {};
  const isClosed = closed.some((key) => `${rule.folder}/`.startsWith(`${key}/`));
  const isIdle = entry?.role !== "filing" || entry.excluded_by || isClosed;
  const row = instantiate("#rule");
  const { path, account } = nameOf(rule.folder);
  const state = isIdle ? text("ruleIdle") : rule.automatic ? text("stateAutomatic") : "";
  fill(row, { ".path": path, ".account": account, ".state": state && `· ${state}`, ".sentence": ruleInWords(rule) });
  on(element(".edit", row), "click", () => edit(rule));
  on(element(".remove", row), "click", () => ask("changeRule", { remove: rule }).then(() => exchange()));
  return row;
}

/** @param {string} key */
function drawClosed(key) {
  const row = instantiate("#closed-folder");
  const { path, account } = nameOf(key);
  fill(row, { ".path": path, ".account": account });
  on(element("button", row), "click", () => exchange({ closed: { [key]: false } }));
  return row;
}

/** @param {Required<Host.RuleInfo> | null} rule */
async function edit(rule) {
  const changed = await editRule(rule, folders);
  if (changed) {
    await ask("changeRule", { remove: rule, add: changed });
    await exchange();
  }
}

on(element("#new"), "click", () => edit(null));
on(element("#export"), "click", saveBackup);
on(element("#close"), "click", async () => {
  const key = await choose(text("closeAFolder"), async (typed) => (await folders.finder()).rowsToShow(typed, {}));
  await (key && exchange({ closed: { [key]: true } }));
});
document.addEventListener("visibilitychange", () => document.hidden || exchange());
startPage(exchange);
