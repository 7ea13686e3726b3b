// The picker for a message that is being written.

import { ask } from "../common/page.js";
import { text } from "../common/text.js";
import { addOption, fail, field, mayBeMidWord, showNote, showPurpose } from "./frame.js";

/** @typedef {import("../background/features/filing.js").Destination} Destination */

/**
 * @param {import("../common/folders.js").Folders} folders
 * @param {Tab | undefined} tab
 * @returns {Promise<import("./frame.js").RowsFor>}
 */
export async function startSending(folders, tab) {
  showPurpose("searchFolders", "sendKeys");
  const tabId = tab?.id ?? 0;
  const { account, choice, isOn, filesAnswered } = await ask("draft", { tabId });
  // Typing still finds folders after a failure.
  const ranking = ask("suggestForDraft", { tabId }).catch((error) => fail(error) && null);
  const answeredBox = filesAnswered === null ? null : addOption("answered", text("fileAnsweredNow"), filesAnswered);
  answeredBox?.addEventListener("change", () => ask("fileAnswered", { tabId, isWanted: answeredBox.checked }));
  const alwaysBox = isOn ? null : addOption("always", text("fileOnSendNow"));
  alwaysBox?.addEventListener("change", () => ask("settings", { file_on_send: alwaysBox.checked }).catch(fail));

  async function suggested() {
    const answer = await ranking;
    if (answer && !field.value.trim()) {
      showNote(text(answer.unsure && !choice ? "noGoodGuess" : "sendNote"));
    }
    const chosen = folders.byKey.get(choice ?? "");
    const others = (answer?.folders ?? []).filter(({ key }) => key !== choice);
    const deliberate = choice === undefined ? (answer?.unsure ?? true) : choice === null;
    const rows = [...(chosen ? [{ ...chosen, reason: text("sendChosen") }] : []), ...others];
    return [
      ...rows.map((one) => ({ ...folders.row(one, account), deliberate })),
      { value: null, path: text("sendUnfiled"), deliberate },
    ];
  }

  /** @param {string} typed */
  async function found(typed) {
    const { rows, hasMatch } = (await folders.finder()).rowsOrNew(typed, { account, mayBeMidWord: mayBeMidWord() });
    showNote(hasMatch ? "" : text("noMatch"));
    return rows;
  }

  /** @param {Destination | null} destination */
  const choose = (destination) => ask("chooseForDraft", { tabId, destination }).then(() => true);
  return async (typed) =>
    (typed ? await found(typed) : await suggested()).map((row) => ({ ...row, value: () => choose(row.value) }));
}
