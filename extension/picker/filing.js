// The picker for selected messages.

import { ask, element } from "../common/page.js";
import { text } from "../common/text.js";
import {
  addOption,
  chooser,
  fail,
  field,
  mayBeMidWord,
  showNote,
  showPurpose,
  showRows,
  unlessKeysSlipped,
} from "./frame.js";

/**
 * @typedef {import("../background/features/suggesting.js").Ranking} Ranking
 * @typedef {import("../background/features/filing.js").Destination} Destination
 * @typedef {import("../common/folders.js").Folders} Folders
 * @typedef {import("./frame.js").Keys} Keys
 * @typedef {import("./frame.js").Row} Row
 * @typedef {{headers: MessageHeader[], where: {folder?: string | null, account?: string}}} Selection
 */

/**
 * @param {Folders} folders
 * @param {Selection} selection
 * @param {boolean} isAgain The first suggestions are asked for while the picker is still loading.
 * @returns {import("./frame.js").RowsFor}
 */
export function startFiling(folders, selection, isAgain) {
  const filing = new Filing(folders, selection, ask("suggest", isAgain ? { headers: selection.headers } : {}));
  return (typed) => (typed ? filing.found(typed) : filing.suggested());
}

class Filing {
  #folders;
  #headers;
  #where;
  /** @type {Promise<Ranking | null>} Null after a failure. Typing still finds folders then. */
  #ranking;
  /** @type {Ranking["folders"]} */
  #known = [];
  /** @type {HTMLInputElement | null} */
  #conversationBox = null;
  /** @type {Promise<import("./tags.js").Tags> | undefined} */
  #loadedTags;

  /**
   * @param {Folders} folders
   * @param {Selection} selection
   * @param {Promise<Ranking | null>} asked
   */
  constructor(folders, { headers, where }, asked) {
    this.#folders = folders;
    this.#headers = headers;
    this.#where = where;
    this.#ranking = asked.catch((error) => fail(error) && null);
    this.#ranking.then((answer) => (this.#known = answer?.folders ?? []));
    showPurpose("searchFolders", "pickerKeys");
    element("#rule").hidden = false;
    element("#rule").onclick = () => chooser.press("Enter", { alt: true });
    element("#tag").hidden = false;
    element("#tag").onclick = () => {
      field.value = "#";
      chooser.refresh();
    };
    chooser.onNoRow = ({ alt }) => alt && showNote(text("ruleNeedsFolder"));
    // A failure here has been shown with the rows.
    this.#describe().catch(() => {});
  }

  /**
   * @param {string} typed
   * @returns {Promise<Row[]>}
   */
  async found(typed) {
    // A folder may have a # in its name too.
    const tags = /^[#＃]/.test(typed) ? await (await this.#tags()).found(typed.slice(1).trim()) : [];
    if (tags.length) {
      return tags;
    }
    const { account, folder: except } = this.#where;
    const searching = { account, except, suggestions: this.#known, mayBeMidWord: mayBeMidWord() };
    const { rows, hasMatch } = (await this.#folders.finder()).rowsOrNew(typed, searching);
    showNote(hasMatch ? "" : text("noMatch"));
    return rows.map((row) => this.#toFile(row));
  }

  /** @returns {Promise<Row[]>} */
  async suggested() {
    const answer = await this.#ranking;
    if (!answer) {
      return [];
    }
    if (!field.value.trim()) {
      showNote(noteFor(answer, this.#headers.length));
    }
    // Enter does not file by a guess that MailMind itself doubts.
    const deliberate = answer.unsure;
    const rows = answer.folders.map((one) =>
      this.#toFile({ ...this.#folders.row(one, this.#where.account), deliberate }),
    );
    // It stands last, where ↑ reaches it at once, because the user has asked for a folder.
    const archive =
      answer.usually === "archived" ? [this.#toFile({ value: null, path: text("archive"), deliberate })] : [];
    if (answer.new_folder) {
      rows.push(await this.#rowForNew(answer.new_folder));
    }
    if (answer.each || answer.isForReview) {
      const { rowForEach } = await import("./each.js");
      rows.unshift(rowForEach(this.#folders, /** @type {ShownHeader[]} */ (this.#headers), answer.each));
    }
    return [...rows, ...archive];
  }

  /** @param {Host.NewFolder} proposed */
  async #rowForNew({ name, parent, reason, messages }) {
    const { destination, isNew, path, account } = (await this.#folders.finder()).proposed(
      { name, parent },
      this.#where.account,
    );
    const shown = isNew ? text("createFolder", path) : path;
    return this.#toFile({
      value: destination,
      path: shown,
      account,
      reason: text("newFolderFor", reason, messages),
      deliberate: true,
    });
  }

  /**
   * @param {import("../common/chooser.js").Row<Destination | null>} row Its value is null for Archive.
   * @returns {Row}
   */
  #toFile(row) {
    const destination = row.value;
    return { ...row, value: (keys) => (keys.alt ? this.#makeRule(destination) : this.#file(destination, keys)) };
  }

  /**
   * @param {Destination | null} destination
   * @param {Keys} keys
   */
  async #file(destination, { shift: copy = false, ctrl }) {
    // Archiving always moves.
    if (copy && !destination) {
      return false;
    }
    if (typeof destination === "object" && destination) {
      showNote(text("creating"));
    }
    const withConversation = Boolean(ctrl || this.#conversationBox?.checked);
    return unlessKeysSlipped((isWarned) =>
      ask("filePicked", { headers: this.#headers, destination, copy, withConversation, isWarned }),
    );
  }

  /** @param {Destination | null} destination */
  async #makeRule(destination) {
    if (!destination) {
      showNote(text("ruleNeedsFolder"));
      return false;
    }
    const folder = await ask("prepareFolder", { destination });
    const [{ startRule }, offers] = await Promise.all([
      import("./rules.js"),
      ask("offerRules", { header: this.#headers[0], folderId: folder.key }),
    ]);
    const goBack = async () => {
      field.value = "";
      showRows(startFiling(this.#folders, { headers: this.#headers, where: this.#where }, true));
      return false;
    };
    // Of several messages, the rule may be about only the first.
    const fileNow = this.#headers.length === 1 ? () => this.#file(folder.key, {}) : null;
    field.value = "";
    showRows(startRule(folder, offers, fileNow, goBack));
    return false;
  }

  #tags() {
    return (this.#loadedTags ??= import("./tags.js").then(({ Tags }) => new Tags(this.#headers)));
  }

  /** What is not needed to file one message waits for the rows. */
  async #describe() {
    const [headers, answer] = [this.#headers, await this.#ranking];
    await chooser.drawn();
    this.#folders.finder();
    if (headers.length > 1) {
      element("#about").textContent = text("selectedMessages", headers.length);
    }
    const more = answer && !answer.each && !answer.isForReview ? await ask("countConversation", { headers }) : 0;
    if (more) {
      this.#conversationBox = addOption("conversation", text(more > 1 ? "takeAlong" : "takeAlongOne", more));
    }
    if (headers.length === 1 && answer) {
      await (await this.#tags()).offerLikely();
      element("#about").textContent = await ask("relationship", { header: headers[0] });
    }
  }
}

/**
 * @param {Ranking} answer
 * @param {number} count
 */
function noteFor({ folders: suggested, unsure, usually, each, new_folder: proposed }, count) {
  if (each || !unsure) {
    return "";
  }
  if (usually) {
    return text(`usually_${usually}`);
  }
  return text(!suggested.length && !proposed ? "noFolders" : count > 1 ? "noCommonFolder" : "noGoodGuess");
}
