// A text field over a list of rows: type, arrow, Enter.

import { create } from "./page.js";

/**
 * @template Value
 * @typedef {object} Row
 * @property {Value} value
 * @property {string} path
 * @property {string} [account]
 * @property {string} [confidence]
 * @property {string} [reason]
 * @property {string[]} [details]
 * @property {boolean} [deliberate] Never selected unless the user goes there, so that a typo cannot choose it.
 * @property {boolean} [mustBeSeen] An Enter that was pressed before it was shown does not choose it.
 */

/** @typedef {{shift?: boolean, ctrl?: boolean, alt?: boolean}} Keys Those that are held down. */

export const MAX_ROWS = 40;

/** @template Value */
export class Chooser {
  /** @type {Row<Value>[]} */
  #rows = [];
  #selected = -1;
  /** Resolves when the rows are those for the text in the field. */
  #current = Promise.resolve();
  #asked = 0;
  #shown = 0;
  /** @type {(keys: Keys) => void} Called for an Enter with no row selected. */
  onNoRow = () => {};

  /**
   * @param {HTMLInputElement} field
   * @param {HTMLElement} list
   * @param {(typed: string) => Promise<Row<Value>[]>} rowsFor
   * @param {(value: Value, keys: Keys) => void} choose
   */
  constructor(field, list, rowsFor, choose) {
    this.field = field;
    this.list = list;
    this.rowsFor = rowsFor;
    this.choose = choose;
    Object.assign(field, { role: "combobox", ariaAutoComplete: "list", autocomplete: "off", spellcheck: false });
    field.setAttribute("aria-controls", list.id);
    list.role = "listbox";
    field.addEventListener("input", () => this.refresh());
    field.addEventListener("keydown", (event) => this.#onKey(event));
    list.addEventListener("mousedown", (event) => event.preventDefault());
  }

  refresh() {
    const number = ++this.#asked;
    this.#current = this.rowsFor(this.field.value.trim()).then((rows) => {
      if (number === this.#asked) {
        this.#shown = number;
        this.#show(rows);
      }
    });
    return this.#current;
  }

  /** Resolves when the rows for the text in the field are there. */
  drawn() {
    return this.#current;
  }

  /** @param {Row<Value>[]} rows */
  #show(rows) {
    this.#rows = rows;
    this.list.replaceChildren(...rows.map((row, position) => this.#draw(row, position)));
    this.list.hidden = !rows.length;
    this.field.ariaExpanded = String(rows.length > 0);
    // The speed benchmark reads this.
    performance.mark("rows");
    this.#select(rows[0] && !rows[0].deliberate ? 0 : -1);
  }

  /**
   * @param {Row<Value>} row
   * @param {number} position
   */
  #draw({ value, path, account = "", confidence = "", reason = "", details = [] }, position) {
    return create(
      "li",
      {
        id: `suggestion-${position}`,
        role: "option",
        title: reason || details.join("\n"),
        onclick: (/** @type {MouseEvent} */ event) => this.choose(value, keysOf(event)),
      },
      create(
        "span",
        { className: "folder" },
        create("bdi", { className: "path" }, path),
        " ",
        create("bdi", { className: "account faint" }, account),
      ),
      create("span", { className: "confidence" }, confidence),
      create("span", { className: "reason faint", hidden: !reason }, reason),
      ...details.map((line) => create("span", { className: "detail" }, line)),
    );
  }

  /** @param {number} position */
  #select(position) {
    this.#selected = position;
    [...this.list.children].forEach((item, at) => (item.ariaSelected = String(at === position)));
    const item = this.list.children[position];
    this.field.setAttribute("aria-activedescendant", item?.id ?? "");
    item?.scrollIntoView({ block: "nearest" });
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (["ArrowDown", "ArrowUp", "Enter"].includes(event.key) && !event.isComposing) {
      event.preventDefault();
      // A key that is held down must not file one message after another.
      if (event.key !== "Enter" || !event.repeat) {
        this.press(event.key, keysOf(event));
      }
    }
  }

  /**
   * Keys act on the rows for what has been typed, even if those are still on their way.
   *
   * @param {string} key
   * @param {Keys} keys
   */
  async press(key, keys = {}) {
    const number = this.#asked;
    const wasShown = this.#shown === number;
    await this.#current;
    const count = this.#rows.length;
    if (number !== this.#asked || !count) {
      return;
    }
    if (key === "ArrowDown") {
      this.#select((this.#selected + 1) % count);
    } else if (key === "ArrowUp") {
      this.#select((Math.max(this.#selected, 0) - 1 + count) % count);
    } else if (this.#selected < 0) {
      this.onNoRow(keys);
    } else if (wasShown || !this.#rows[this.#selected].mustBeSeen) {
      this.choose(this.#rows[this.#selected].value, keys);
    }
  }
}

/** @param {MouseEvent | KeyboardEvent} event */
function keysOf({ shiftKey, ctrlKey, metaKey, altKey }) {
  return { shift: shiftKey, ctrl: ctrlKey || metaKey, alt: altKey };
}
