import { translated } from "../background/thunderbird/addon.js";

/**
 * @param {string} name
 * @param {...(string | number)} values
 */
export function text(name, ...values) {
  return translated(
    name,
    values.map((value) => value.toLocaleString()),
  );
}

/**
 * @param {number} share
 * @returns {string}
 */
export function percent(share) {
  if (share > 0 && share < 0.01) {
    return `<${percent(0.01)}`;
  }
  // Rounded down, so that a figure never promises more than the host did.
  return (Math.min(Math.floor(share * 100), 99) / 100).toLocaleString(undefined, { style: "percent" });
}

/** @param {{probability?: number, by_rule?: boolean}} folder Where a rule decides, there is no chance to show. */
export function chanceInWords({ probability, by_rule: byRule }) {
  if (byRule) {
    return probability === 1 ? text("rule") : "";
  }
  return probability === undefined ? "" : percent(probability);
}

/** @param {{back: number, all: number} | null} undone */
export function undoneInWords(undone) {
  return undone
    ? text(undone.back < undone.all ? "undonePartly" : "undone", undone.back, undone.all)
    : text("undoNothing");
}

/** @param {number} share Of something measured, which may be all. */
export function exactPercent(share) {
  return (Math.floor(share * 1000) / 1000).toLocaleString(undefined, { style: "percent", maximumFractionDigits: 1 });
}

/** @param {number} seconds Since 1970. */
export function day(seconds) {
  return new Date(seconds * 1000).toLocaleDateString(undefined, { dateStyle: "medium" });
}
