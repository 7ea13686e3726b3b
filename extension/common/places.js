// Where a typed path may be created, and how little of a path tells it from all others.

import { spellings } from "./spellings.js";

/**
 * @typedef {{account: string, parent: string | null, names: string[], path: string}} Place Where to create a folder.
 * @typedef {{key: string, path: string, account: string}} Parent
 */

const MAX_PLACES = 4;
const LONGEST_NAME = 20;

/**
 * Below the longest part of the path that exists, at the top or deeper in the tree. None if all of it exists.
 *
 * @param {string} typed
 * @param {Parent[]} folders
 * @param {Map<string, string>} accounts Their names, by id.
 * @param {string} ownAccount
 * @returns {Place[]} The likeliest first.
 */
export function placesFor(typed, folders, accounts, ownAccount) {
  const names = typed
    .split("/")
    .map((name) => name.trim())
    .filter(Boolean);
  const atTop = (/** @type {string} */ account, /** @type {string[]} */ rest) =>
    rest.length ? [{ account, parent: null, names: rest, path: rest.join("/") }] : [];
  const ownFirst = folders.toSorted((a, b) => Number(b.account === ownAccount) - Number(a.account === ownAccount));
  /** @type {Place[]} */
  const deeper = [];
  for (let depth = names.length; depth > 0; depth--) {
    const [wanted] = spellings(names.slice(0, depth).join("/"));
    const rest = names.slice(depth);
    const below = (/** @type {Parent} */ { account, key, path }) =>
      rest.length ? [{ account, parent: key, names: rest, path: [path, ...rest].join("/") }] : [];
    const ending = ownFirst.filter(({ path }) => spellings(`/${path}`).some((one) => one.endsWith(`/${wanted}`)));
    const whole = ending.find(({ path }) => spellings(path).includes(wanted));
    if (whole) {
      return [...deeper, ...below(whole)];
    }
    if (ending.length && names.length > 1 && !rest.length) {
      return [];
    }
    deeper.push(...(deeper.length ? [] : ending.slice(0, MAX_PLACES).flatMap(below)));
  }
  const named = [...accounts].find(([, name]) => spellings(name)[0] === spellings(names[0] ?? "")[0]);
  return [...deeper, ...(named ? atTop(named[0], names.slice(1)) : []), ...atTop(ownAccount, names)];
}

/**
 * The folder's name, with the nearest parent that tells it from its namesakes: "Yilmaz/Invoices".
 *
 * @param {string[]} names From the account down to the folder.
 * @param {string[][]} others
 */
export function tellingName(names, others) {
  let length = 1;
  let alike = others.filter((other) => other.at(-1) === names.at(-1));
  while (alike.length && length < names.length) {
    length++;
    alike = alike.filter((other) => other.at(-length) === names.at(-length));
  }
  return names.slice(-length).map(shortened).join("/");
}

/** @param {string} name Its end stays, because that is where numbered names differ. */
function shortened(name) {
  const letters = [...name];
  const half = LONGEST_NAME / 2;
  return letters.length > LONGEST_NAME ? [...letters.slice(0, half), "…", ...letters.slice(1 - half)].join("") : name;
}
