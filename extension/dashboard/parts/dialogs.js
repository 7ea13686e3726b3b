// Questions that a page asks in front of itself.

import { Chooser } from "../../common/chooser.js";
import { create } from "../../common/page.js";
import { text } from "../../common/text.js";

/**
 * @param {HTMLDialogElement} dialog
 * @returns {Promise<void>} When it has closed, and the focus is back where it was.
 */
export function show(dialog) {
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.remove())));
}

/**
 * @template Value
 * @param {string} title
 * @param {(typed: string) => Promise<import("../../common/chooser.js").Row<Value>[]>} rowsFor
 * @returns {Promise<Value | undefined>}
 */
export async function choose(title, rowsFor) {
  const field = create("input", { type: "text", ariaLabel: title, placeholder: text("typeToSearch") });
  const list = create("ul", { id: "suggestions", ariaLabel: title });
  const dialog = create("dialog", { className: "chooser", ariaLabel: title }, create("h3", {}, title), field, list);
  /** @type {Value | undefined} */
  let chosen;
  new Chooser(field, list, rowsFor, (value) => {
    chosen = value;
    dialog.close();
  }).refresh();
  await show(dialog);
  return chosen;
}

/**
 * @param {string} title
 * @param {string} value
 * @returns {Promise<string | undefined>}
 */
export async function askForText(title, value) {
  const field = create("input", { type: "text", ariaLabel: title, value, maxLength: 200 });
  const save = create("button", { value: "yes", className: "primary" }, text("save"));
  const form = create(
    "form",
    { method: "dialog", className: "bar" },
    field,
    save,
    create("button", {}, text("cancel")),
  );
  const dialog = create("dialog", { ariaLabel: title }, create("h3", {}, title), form);
  const closed = show(dialog);
  field.select();
  await closed;
  return dialog.returnValue === "yes" ? field.value : undefined;
}

/**
 * @param {string} question
 * @param {string} yes
 */
export async function areYouSure(question, yes) {
  const buttons = [
    create("button", { value: "yes", className: "sure" }, yes),
    create("button", { autofocus: true }, text("cancel")),
  ];
  const form = create("form", { method: "dialog", className: "bar" }, ...buttons);
  const dialog = create(
    "dialog",
    { role: "alertdialog", className: "fields", ariaLabel: yes },
    create("p", {}, question),
    form,
  );
  await show(dialog);
  return dialog.returnValue === "yes";
}
