// The picker for going to a folder.

import { ask } from "../common/page.js";
import { text } from "../common/text.js";
import { field, mayBeMidWord, showNote, showPurpose, unlessKeysSlipped } from "./frame.js";

const RECENT = 5;

/**
 * @param {import("../common/folders.js").Folders} folders
 * @param {Tab | undefined} tab
 * @param {boolean} isAskedFor If not, the user wanted to file and had nothing selected.
 * @returns {Promise<import("./frame.js").RowsFor>}
 */
export async function startGoing(folders, tab, isAskedFor) {
  showPurpose("goTo", "goKeys");
  const account = (await ask("shownFolder", { tab }))?.accountId;

  async function recent() {
    const { entries } = await ask("log", {}).catch(() => ({ entries: [] }));
    if (!field.value.trim()) {
      showNote(text(isAskedFor ? "goNote" : "goNothingSelected"));
    }
    const keys = new Set(entries.flatMap(({ steps }) => steps.map(({ folder }) => folder)));
    const existing = [...keys].flatMap((key) => folders.byKey.get(key) ?? []).slice(0, RECENT);
    return existing.map((one) => ({ ...folders.row(one, account), reason: text("goRecent"), deliberate: !isAskedFor }));
  }

  /** @param {string} typed */
  async function found(typed) {
    const rows = (await folders.finder()).rowsToShow(typed, { account, mayBeMidWord: mayBeMidWord() });
    showNote(rows.length ? "" : text("goNoMatch"));
    return rows;
  }

  return async (typed) =>
    (typed ? await found(typed) : await recent()).map((row) => ({
      ...row,
      value: ({ shift: inNewTab = false }) =>
        unlessKeysSlipped((isWarned) => ask("goTo", { tab, folderId: row.value, inNewTab, isWarned })),
    }));
}
