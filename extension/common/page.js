// What the picker and the dashboard share. Text only ever enters a page through `textContent`.

import { askBackground } from "../background/thunderbird/addon.js";
import { Problem } from "./problem.js";
import { text } from "./text.js";

/**
 * @param {string} selector
 * @param {ParentNode} within
 */
export function element(selector, within = document) {
  return /** @type {HTMLElement} */ (within.querySelector(selector));
}

/** @param {string} selector A template with one child. */
export function instantiate(selector) {
  const { content } = /** @type {HTMLTemplateElement} */ (element(selector));
  return /** @type {HTMLElement} */ (content.children[0].cloneNode(true));
}

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {object} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Name]}
 */
export function create(name, properties = {}, ...children) {
  const node = Object.assign(document.createElement(name), properties);
  node.append(...children);
  return node;
}

/**
 * @param {string} selector
 * @param {ParentNode} within
 */
export function input(selector, within = document) {
  return /** @type {HTMLInputElement} */ (element(selector, within));
}

/**
 * @param {ParentNode} within
 * @param {Record<string, string | number>} texts By selector.
 */
export function fill(within, texts) {
  for (const [selector, value] of Object.entries(texts)) {
    element(selector, within).textContent = value.toLocaleString();
  }
}

export function translatePage() {
  document.documentElement.lang = text("language");
  for (const root of [document, ...[...document.querySelectorAll("template")].map(({ content }) => content)]) {
    for (const node of root.querySelectorAll("[data-text]")) {
      node.textContent = text(node.getAttribute("data-text") ?? "");
    }
    for (const node of root.querySelectorAll("[data-title]")) {
      node.setAttribute("title", text(node.getAttribute("data-title") ?? ""));
    }
    for (const node of root.querySelectorAll("[data-label]")) {
      const label = text(node.getAttribute("data-label") ?? "");
      node.setAttribute("aria-label", label);
      if (node instanceof HTMLInputElement) {
        node.setAttribute("placeholder", label);
      }
    }
  }
}

/** @typedef {typeof import("../background/features/commands.js").commands} Commands */

/**
 * Runs one of the background page's commands.
 *
 * @template {keyof Commands} Command
 * @param {Command} command
 * @param {Parameters<Commands[Command]>} details
 * @returns {Promise<Awaited<ReturnType<Commands[Command]>>>}
 */
export async function ask(command, ...details) {
  const reply = await askBackground({ command, details: details.at(0) ?? {} });
  if (reply.problem) {
    throw new Problem(reply.problem);
  }
  return reply.result;
}
