// Correspondents by importance, each with the guess and its evidence, to confirm or correct.

import { ask, element, fill, input, instantiate } from "../common/page.js";
import { Search } from "../common/search.js";
import { percent, text } from "../common/text.js";
import { choose } from "./parts/dialogs.js";
import { on, startPage } from "./parts/frame.js";
import { Rows, setActions } from "./parts/rows.js";

/** @typedef {Host.Person} Person */

const PAGE = 30;
const list = element("#people");
const rows = new Rows(list);
let asked = 0;

/** @param {boolean} more */
async function load(more = false) {
  const number = ++asked;
  const unconfirmed = input("#unconfirmed").checked;
  const offset = more ? list.querySelectorAll(unconfirmed ? ".row:not(.confirmed)" : ".row").length : 0;
  const { people, total } = await ask("people", { search: input("#search").value, unconfirmed, offset, limit: PAGE });
  if (number === asked) {
    const drawn = people.map((person) => draw(instantiate("#person"), person));
    list[more ? "append" : "replaceChildren"](...drawn);
    element("#count").textContent = total ? text("peopleCount", total) : text("peopleNone");
    element("#more").hidden = offset + people.length >= total;
    if (more) {
      rows.focus(drawn[0]);
    }
    rows.ready();
  }
}

/**
 * @param {HTMLElement} row
 * @param {Person} person
 */
function draw(row, person) {
  const { address, label, confirmed } = person;
  const evidence = [text("exchanged", person.received, person.sent), ...person.evidence].join(" · ");
  fill(row, {
    ".name": person.name || address,
    ".address": [address, ...person.other_addresses].join(", "),
    ".sides": [label, person.user_is].filter(Boolean).join(" → "),
    ".confidence": confirmed
      ? "✓"
      : `${percent(person.probability)} · ${person.tag ? text("tagIs", person.tag) : text("noTag")}`,
    ".evidence": evidence,
  });
  row.dataset.address = address;
  row.classList.toggle("confirmed", confirmed);
  element("[data-key=Enter]", row).hidden = confirmed;
  element("[data-key=Delete]", row).hidden = !confirmed;

  const confirm = async (/** @type {string | null | undefined} */ name) => {
    if (name !== undefined) {
      // At once, so that the next key is for the next person.
      if (name) {
        rows.focus(rows.neighbour(row, 1));
      }
      draw(row, await ask("confirm", { address, label: name }));
    }
  };
  setActions(row, {
    Enter: () => confirm(label),
    Delete: () => confirm(null),
    c: async () => confirm(await chooseClass(person)),
    j: () => join(row, person),
  });
  return row;
}

/** @param {Person} person */
function chooseClass({ name, address }) {
  const search = ask("classes", {}).then(({ classes }) => new Search(classes, (one) => one.name));
  return choose(text("chooseClass", name || address), async (typed) =>
    (await search).find(typed).map((one) => ({ value: one.name, path: one.name, account: one.implies.join(", ") })),
  );
}

/**
 * @param {HTMLElement} row
 * @param {Person} person
 */
async function join(row, { address, name, other_addresses: others }) {
  const other = await choose(text("chooseOther", name || address), async (typed) => {
    const { people } = await ask("people", { search: typed || name.split(/[\s,]/)[0], limit: 10 });
    const found = people.filter((one) => one.address !== address);
    const separate = others.length ? [{ value: null, path: text("separate"), deliberate: true }] : [];
    return /** @type {import("../common/chooser.js").Row<string | null>[]} */ ([
      ...found.map((one) => ({ value: one.address, path: one.address, account: one.name })),
      ...separate,
    ]);
  });
  if (other !== undefined) {
    draw(row, await ask("join", { address, other }));
    rows
      .all()
      .find(({ dataset }) => dataset.address === other)
      ?.remove();
    if (!other) {
      await load();
    }
  }
}

on(input("#search"), "input", load);
on(input("#unconfirmed"), "change", load);
on(element("#more"), "click", () => load(true));
input("#search").addEventListener("keydown", (event) => {
  if (event.key === "ArrowDown") {
    event.preventDefault();
    rows.focus(rows.all()[0]);
  }
});
startPage(load, () => list.children.length || load());
