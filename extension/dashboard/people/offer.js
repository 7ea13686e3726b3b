// The line under a row that offers to bring older mail in line with a change.

import { element } from "../../common/page.js";
import { text } from "../../common/text.js";

/** @param {HTMLElement} row */
export function isOffered(row) {
  return element(".offer button", row).checkVisibility();
}

/**
 * @param {HTMLElement} row
 * @param {string | null} question Null takes the offer away.
 */
export function offer(row, question) {
  element(".offer", row).hidden = question === null;
  element(".offer button", row).hidden = question === null;
  element(".offer span", row).textContent = question;
}

/**
 * The key does nothing where nothing is offered.
 *
 * @param {HTMLElement} row
 * @param {() => Promise<string>} work Gives what to say when it is done.
 */
export async function accept(row, work) {
  const [status, button] = [element(".offer span", row), element(".offer button", row)];
  if (isOffered(row)) {
    const question = status.textContent;
    button.hidden = true;
    status.textContent = text("working");
    try {
      status.textContent = await work();
    } catch (error) {
      offer(row, question);
      throw error;
    }
  }
}
