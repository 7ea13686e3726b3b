// Filing, tags, accounts, classes, the user's data and the address network. A change takes effect at once.

import { loadFolders } from "../common/folders.js";
import { ask, create, element, fill, input, instantiate } from "../common/page.js";
import { text } from "../common/text.js";
import { areYouSure } from "./parts/dialogs.js";
import { saveBackup, whenFileIsChosen } from "./parts/files.js";
import { on, startPage } from "./parts/frame.js";

/** @typedef {"two_layers" | "subnets" | "paper_schedule"} Switch */
/** @typedef {"file_on_send" | "file_answered" | "move_sent" | "mark_read"} FilingSwitch */

const encoding = input("#network select");
const switches = [...element("#network").querySelectorAll("input")];
const filingSwitches = [...element("#filing").querySelectorAll("input")];
/** @type {Map<string, HTMLElement>} */
let accounts = new Map();

/** @param {Host.Request<"settings">} changes */
async function exchange(changes = {}) {
  const settings = await ask("settings", changes);
  const isTagging = settings.tagging_since !== null;
  input("#tagging").checked = isTagging;
  input("#tag-automated").checked = settings.tag_automated;
  accounts.forEach((row, id) => {
    input(".excluded", row).checked = settings.excluded.includes(id);
    input(".tagged", row).disabled = !isTagging || settings.excluded.includes(id);
    input(".tagged", row).checked = !input(".tagged", row).disabled && !settings.untagged_accounts.includes(id);
  });
  filingSwitches.forEach((field) => (field.checked = settings[/** @type {FilingSwitch} */ (field.name)]));
  input("#propose-again").disabled = !settings.declined.length;
  encoding.value = settings.network.encoding;
  switches.forEach((field) => (field.checked = settings.network[/** @type {Switch} */ (field.name)]));
}

/**
 * @param {string} id
 * @param {string} name
 */
function drawAccount(id, name) {
  const row = instantiate("#account");
  fill(row, { ".name": name });
  const [tagged, excluded] = [input(".tagged", row), input(".excluded", row)];
  on(tagged, "change", () => exchange({ untagged_accounts: { [id]: !tagged.checked } }));
  on(excluded, "change", () => exchange({ excluded: { [id]: excluded.checked } }));
  return row;
}

/** @param {Host.Request<"classes">} changes */
async function changeClasses(changes = {}) {
  const { classes } = await ask("classes", changes);
  const options = () =>
    classes.map(({ name, implies }) => create("option", { value: name }, "\u2003".repeat(implies.length) + name));
  element("#broader").replaceChildren(create("option", { value: "" }, text("nothing")), ...options());
  element("#class").replaceChildren(...options());
  input("#class").value = (changes.add ?? changes.to)?.trim() ?? classes[0].name;
  input("#new-class").value = input("#new-name").value = "";
}

async function load() {
  accounts = new Map([...(await loadFolders()).accounts].map(([id, name]) => [id, drawAccount(id, name)]));
  element("#accounts").replaceChildren(...accounts.values());
  await Promise.all([exchange(), changeClasses()]);
}

filingSwitches.forEach((field) => on(field, "change", () => exchange({ [field.name]: field.checked })));
on(element("#tagging"), "change", () => exchange({ tagging: input("#tagging").checked }));
on(element("#tag-automated"), "change", () => exchange({ tag_automated: input("#tag-automated").checked }));
on(element("#remove-tags"), "click", async () => {
  element("#removed").textContent = text("working");
  element("#removed").textContent = text("tagsRemoved", await ask("removeTags"));
  await exchange();
});
on(element("#add-class"), "submit", () =>
  changeClasses({ add: input("#new-class").value, broader: input("#broader").value || null }),
);
on(element("#rename-class"), "submit", () =>
  changeClasses({ rename: input("#class").value, to: input("#new-name").value }),
);
on(element("#remove-class"), "click", () => changeClasses({ remove: input("#class").value }));
on(element("#propose-again"), "click", async () => {
  const { declined } = await ask("settings", {});
  await exchange({ declined: Object.fromEntries(declined.map((signature) => [signature, false])) });
});
on(element("#export"), "click", saveBackup);
whenFileIsChosen(async (file) => {
  await ask("import", file);
  await load();
  element("#said").textContent = text("imported");
});
on(element("#erase"), "click", async () => {
  if (await areYouSure(text("eraseQuestion"), text("eraseYes"))) {
    element("#said").textContent = text("working");
    await ask("erase");
    await load();
    element("#said").textContent = text("erased");
  }
});
on(element("#network"), "change", () => {
  const chosen = Object.fromEntries(switches.map(({ name, checked }) => [name, checked]));
  return exchange({ network: /** @type {Host.NetworkDesign} */ ({ encoding: encoding.value, ...chosen }) });
});
startPage(load);
