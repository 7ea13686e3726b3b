// Lists that are worked from the keyboard: arrows move between rows, and each button of a row has a key.

import { showProblem } from "../../common/status.js";
import { attempt } from "./frame.js";

/** @type {WeakMap<Element, Record<string, () => unknown>>} */
const actions = new WeakMap();

/**
 * @param {HTMLElement} row
 * @param {Record<string, () => unknown>} byKey
 */
export function setActions(row, byKey) {
  actions.set(row, byKey);
}

export class Rows {
  /** @type {Element | null} Where a range begins. */
  #anchor = null;

  /** @param {HTMLElement} list */
  constructor(list) {
    this.list = list;
    list.addEventListener("keydown", (event) => this.#onKey(event));
    list.addEventListener("click", ({ target, shiftKey }) => {
      const button = /** @type {HTMLElement} */ (target).closest("[data-key]");
      const row = /** @type {HTMLElement} */ (target).closest(".row");
      if (row && shiftKey && this.#anchor?.isConnected) {
        this.#takeRange(this.#anchor, row);
      } else if (row && button) {
        this.focus(row);
        this.#act(row, button.getAttribute("data-key") ?? "");
      }
      this.#anchor = row;
    });
    list.addEventListener("focusin", ({ target }) =>
      this.#makeTabStop(/** @type {HTMLElement} */ (target).closest(".row")),
    );
  }

  all() {
    return /** @type {HTMLElement[]} */ ([...this.list.querySelectorAll(".row")]);
  }

  /** @param {Element | null | undefined} row */
  focus(row) {
    /** @type {HTMLElement | null | undefined} */ (row)?.focus();
  }

  /**
   * @param {Element} row
   * @param {number} step
   */
  neighbour(row, step) {
    const rows = this.all();
    return rows[rows.indexOf(/** @type {HTMLElement} */ (row)) + step];
  }

  /** After rows were drawn. The first takes the focus, unless the user has put it somewhere. */
  ready() {
    const stop = this.list.querySelector(".row[tabindex='0']") ?? this.all()[0];
    this.#makeTabStop(stop);
    if (document.activeElement === document.body) {
      this.focus(stop);
    }
  }

  /** @param {Element | null | undefined} row */
  #makeTabStop(row) {
    if (row) {
      this.list.querySelector(".row[tabindex='0']")?.setAttribute("tabindex", "-1");
      row.setAttribute("tabindex", "0");
    }
  }

  /**
   * @param {Element} row
   * @param {string} key
   */
  #act(row, key) {
    const action = actions.get(row)?.[key];
    if (action) {
      showProblem(null);
      attempt(action)();
    }
    return Boolean(action);
  }

  /**
   * @param {Element} from
   * @param {Element} to
   */
  #takeRange(from, to) {
    const rows = /** @type {Element[]} */ (this.all());
    const [first, last] = [rows.indexOf(from), rows.indexOf(to)].sort((a, b) => a - b);
    rows.slice(first, last + 1).forEach((row) => this.#act(row, "range"));
    this.focus(to);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const row = /** @type {HTMLElement} */ (event.target).closest(".row");
    if (!row || event.ctrlKey || event.altKey || event.metaKey) {
      return;
    }
    const step = /** @type {Record<string, number>} */ ({ ArrowDown: 1, ArrowUp: -1 })[event.key];
    const leap = /** @type {Record<string, "nextElementSibling" | "previousElementSibling">} */ ({
      ArrowRight: "nextElementSibling",
      ArrowLeft: "previousElementSibling",
    })[event.key];
    if (step && event.shiftKey) {
      this.#takeRange(row, this.neighbour(row, step) ?? row);
    } else if (step) {
      this.focus(this.neighbour(row, step));
    } else if (leap) {
      this.focus(row.closest(".group")?.[leap]?.querySelector(".row"));
    }
    this.#anchor = document.activeElement;
    // A key that is held down must not work through the list.
    if (step || leap || (!event.repeat && this.#act(row, event.key.length > 1 ? event.key : event.key.toLowerCase()))) {
      event.preventDefault();
    }
  }
}
