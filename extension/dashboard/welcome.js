// Takes a new user to the first suggestion, and offers tagging.

import { ask, element } from "../common/page.js";
import { text } from "../common/text.js";
import { on, startPage } from "./parts/frame.js";
import { showSummary } from "./parts/summary.js";

/** @param {{tagging?: boolean}} changes */
async function exchange(changes) {
  const isOn = (await ask("settings", changes)).tagging_since !== null;
  element("#tagging").hidden = isOn;
  element("#tagging-on").hidden = !isOn;
}

on(element("#tagging"), "click", () => exchange({ tagging: true }));
on(element("#try"), "click", async () => {
  element("#no-mail").textContent = (await ask("tryPicker")) ? "" : text("welcomeNoMail");
});
startPage(() => exchange({}), showSummary);
