// The form for one rule. It can be saved only once it has shown how it would have done.

import { ask, element, fill, input, instantiate } from "../../common/page.js";
import { reportOf } from "../../common/problem.js";
import { tryoutInWords } from "../../common/rules.js";
import { text } from "../../common/text.js";
import { choose, show } from "./dialogs.js";

/**
 * @param {Required<Host.RuleInfo> | null} rule
 * @param {import("../../common/folders.js").Folders} folders
 * @returns {Promise<Host.RuleInfo | null>} Null if the user has cancelled.
 */
export async function editRule(rule, folders) {
  const dialog = /** @type {HTMLDialogElement} */ (instantiate("#editor"));
  const [about, value, never, automatic, save] = [".about", ".value", ".never", ".automatic", ".save"].map((selector) =>
    input(selector, dialog),
  );
  let folder = rule?.folder ?? "";
  let tries = 0;
  const asTyped = () => ({
    about: /** @type {Host.Rule["about"]} */ (about.value),
    value: value.value,
    folder,
    never: Boolean(never.value),
    automatic: automatic.checked,
  });

  async function tryOut() {
    const number = ++tries;
    save.disabled = true;
    automatic.disabled = Boolean(never.value);
    fill(dialog, { ".folder": `${folders.byKey.get(folder)?.path ?? text("chooseAFolder")} ▾` });
    const [said, isGood] = await (folder && value.value.trim()
      ? ask("try_rule", { rule: asTyped() }).then(
          (tryout) => /** @type {const} */ ([tryoutInWords(tryout), true]),
          (error) => /** @type {const} */ ([reportOf(error).message, false]),
        )
      : /** @type {const} */ (["", false]));
    if (number === tries) {
      fill(dialog, { ".tryout": said });
      save.disabled = !isGood;
    }
  }

  [about.value, value.value, never.value] = [rule?.about ?? "sender", rule?.value ?? "", rule?.never ? "never" : ""];
  automatic.checked = rule?.automatic ?? false;
  dialog.addEventListener("input", tryOut);
  dialog.addEventListener("submit", (event) => {
    event.preventDefault();
    dialog.close("save");
  });
  element(".cancel", dialog).addEventListener("click", () => dialog.close());
  element(".folder", dialog).addEventListener("click", async () => {
    folder = (await choose(text("chooseAFolder"), async (typed) => (await folders.finder()).rows(typed))) ?? folder;
    await tryOut();
  });
  tryOut();
  await show(dialog);
  return dialog.returnValue === "save" ? asTyped() : null;
}
