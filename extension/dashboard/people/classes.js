// The classes that are in use, each with its mail and the switch for its tag.

import { ask, element, fill, instantiate } from "../../common/page.js";
import { text } from "../../common/text.js";
import { on } from "../parts/frame.js";
import { Rows, setActions } from "../parts/rows.js";
import { showMail } from "./mail.js";
import { accept, offer } from "./offer.js";

const panel = /** @type {HTMLDetailsElement} */ (element("#class-panel"));
const rows = new Rows(element("#classes"));

/** @param {() => unknown} onSwitched */
export function addClasses(onSwitched) {
  on(panel, "toggle", loadClasses);
  rows.list.addEventListener("switched", onSwitched);
}

/** @param {Host.ClassInUse} described A broad class always is, and a narrower one once somebody has it. */
const isInUse = ({ implies, confirmed, is_tagged: isTagged }) => !implies.length || confirmed > 0 || !isTagged;

export async function loadClasses() {
  if (panel.open) {
    const { classes } = await ask("classes", {});
    // A row that is there stays, with its focus and its offer.
    const drawn = new Map(rows.all().map((row) => [row.dataset.class, row]));
    let previous = null;
    for (const one of classes.filter((one) => isInUse(one) || drawn.has(one.id))) {
      const row = draw(drawn.get(one.id) ?? instantiate("#class"), one);
      if (!row.isConnected) {
        rows.list.insertBefore(row, previous ? previous.nextSibling : rows.list.firstChild);
      }
      previous = row;
    }
    rows.ready();
  }
}

/**
 * @param {HTMLElement} row
 * @param {Host.ClassInUse} described
 */
function draw(row, described) {
  const { name, confirmed, is_tagged: isTagged } = described;
  fill(row, {
    ".name": name,
    ".state": [text("classConfirmed", confirmed), ...(isTagged ? [] : [text("noTag")])].join(" · "),
    "[data-key=t]": isTagged ? text("switchTagOff") : text("switchTagOn"),
  });
  row.dataset.class = described.id;
  element(".name", row).style.marginInlineStart = `${described.implies.length}em`;
  setActions(row, {
    m: () => showMail(name, { label: name }),
    async t() {
      // At once, so that a second press switches it back.
      draw(row, { ...described, is_tagged: !isTagged });
      const isOnMail = await ask("switchTag", { label: name, isOn: !isTagged }).catch((error) => {
        draw(row, described);
        throw error;
      });
      offer(row, isTagged && isOnMail ? text("tagStillOnMail") : null);
      rows.list.dispatchEvent(new Event("switched"));
    },
    r: () => accept(row, async () => text("tagTakenOff", await ask("takeTagOff", { label: name }))),
  });
  return row;
}
