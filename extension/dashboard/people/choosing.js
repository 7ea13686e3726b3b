// Lets the user choose a class for a person, or a person for a class.

import { ask } from "../../common/page.js";
import { Search } from "../../common/search.js";
import { text } from "../../common/text.js";
import { choose } from "../parts/dialogs.js";

/** @typedef {{name: string, broader?: string | null}} Choice With `broader`, the class is still to be made. */
/** @template Value @typedef {import("../../common/chooser.js").Row<Value>} Row */

/** @param {Host.Person} person */
export function chooseClass({ name, address, label }) {
  const known = ask("classes", {}).then(({ classes }) => ({ classes, search: new Search(classes, (one) => one.name) }));
  return choose(text("chooseClass", name || address), async (typed) => {
    const { classes, search } = await known;
    /** @type {Row<Choice>[]} */
    const found = search
      .find(typed)
      .map((one) => ({ value: { name: one.name }, path: one.name, account: one.implies.join(", ") }));
    const isNew = typed && !classes.some((one) => one.name.toLowerCase() === typed.toLowerCase());
    return isNew ? [...found, ...newClassRows(typed, label, classes)] : found;
  });
}

/**
 * One row for each broad class that it could belong to, the person's own first, and one for none.
 *
 * @param {string} name
 * @param {string} label
 * @param {Host.ClassInUse[]} classes
 * @returns {Row<Choice>[]}
 */
function newClassRows(name, label, classes) {
  const theirs = classes.find((one) => one.name === label)?.implies.at(-1) ?? label;
  const broad = classes.filter((one) => !one.implies.length).map((one) => one.name);
  return [...new Set([theirs, ...broad]), null].map((broader) => ({
    value: { name, broader },
    path: text("newClass", name),
    account: broader ? text("newClassWithin", broader) : text("newClassAlone"),
    deliberate: true,
  }));
}

/**
 * The likeliest colleagues, until the user types a name.
 *
 * @param {Host.Question} question
 */
export function chooseCandidate({ label, text: title }) {
  const likeliest = ask("candidates", { label });
  return choose(title, async (typed) => {
    const people = typed ? (await ask("people", { search: typed, limit: 10 })).people : (await likeliest).candidates;
    return people.map(({ address, name, evidence }) => ({
      value: address,
      path: name || address,
      account: name && address,
      reason: typed ? "" : evidence.join(" · "),
      mustBeSeen: !typed,
    }));
  });
}

/**
 * @param {Host.Person} person
 * @returns {Promise<string | null | undefined>} Null separates the addresses that are joined.
 */
export function chooseOtherAddress({ address, name, other_addresses: others }) {
  return choose(text("chooseOther", name || address), async (typed) => {
    const { people } = await ask("people", { search: typed || name.split(/[\s,]/)[0], limit: 10 });
    const found = people.filter((one) => one.address !== address);
    const separate = others.length ? [{ value: null, path: text("separate"), deliberate: true }] : [];
    return /** @type {Row<string | null>[]} */ ([
      ...found.map((one) => ({ value: one.address, path: one.address, account: one.name })),
      ...separate,
    ]);
  });
}
