// Takes a new user to their first suggestion, or to their Inbox if that holds most of their mail, and offers tagging.

import { ask, element } from "../common/page.js";
import { isHostMissing } from "../common/problem.js";
import { text } from "../common/text.js";
import { on, startPage } from "./parts/frame.js";
import { showSummary } from "./parts/summary.js";

// A smaller Inbox is soon filed by hand.
const LARGE_INBOX = 200;

/** @param {Host.FolderStatus[]} folders */
function leadTo(folders) {
  const count = (/** @type {string} */ role) =>
    folders.reduce((sum, one) => sum + (one.role === role ? one.messages : 0), 0);
  const isPiledUp = count("inbox") > count("filing") && (count("inbox") >= LARGE_INBOX || !count("filing"));
  const first = element(isPiledUp ? "#start-sorting" : "#start-filing");
  element("#sort").classList.toggle("primary", isPiledUp);
  element("#try").classList.toggle("primary", !isPiledUp);
  if (element("#starts").firstElementChild !== first) {
    element("#starts").prepend(first);
  }
}

/** @param {{tagging?: boolean}} changes */
async function exchange(changes) {
  const isOn = (await ask("settings", changes)).tagging_since !== null;
  element("#tagging").hidden = isOn;
  element("#tagging-on").hidden = !isOn;
}

async function load() {
  try {
    await exchange({});
  } catch (error) {
    if (!isHostMissing(error)) {
      throw error;
    }
    location.replace("helper.html");
  }
}

on(element("#tagging"), "click", () => exchange({ tagging: true }));
on(element("#try"), "click", async () => {
  element("#no-mail").textContent = (await ask("tryPicker")) ? "" : text("welcomeNoMail");
});
on(element("#sort"), "click", () => location.assign("review.html"));
startPage(load, async (progress) => leadTo(await showSummary(progress)));
