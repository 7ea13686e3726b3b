// For someone who has the add-on and no helper program: says how to get it, and moves on when it has arrived.

import { homepage, openInBrowser, platform } from "../background/thunderbird/system.js";
import { sleep } from "../background/time.js";
import { ask, create, element, translatePage } from "../common/page.js";
import { isHostMissing } from "../common/problem.js";
import { text } from "../common/text.js";
import { packageFor } from "./parts/packages.js";

// Thunderbird has no event for a new helper program. A look for one that is missing starts no process.
const LOOK_AGAIN_MS = 2000;

/** @param {string} file */
function wayToGet(file) {
  if (!homepage()) {
    return text("helperFind", file);
  }
  const onclick = () => openInBrowser(`${homepage()}/releases/latest/download/${file}`);
  return create("button", { className: "primary", onclick }, text("helperDownload", file));
}

async function showSteps() {
  const computer = await platform();
  const file = packageFor(computer);
  if (file) {
    element("#get").append(wayToGet(file));
    element("#open").textContent = text(`helper_${computer.os}`);
  }
  element(file ? "#steps" : "#no-package").hidden = false;
}

/** A helper program that is there but fails ends the wait too. The next page says what is wrong with it. */
async function waitForHelper() {
  while (await ask("about").then(() => false, isHostMissing)) {
    await sleep(LOOK_AGAIN_MS);
  }
  await ask("resume");
  location.replace("welcome.html");
}

translatePage();
showSteps();
waitForHelper();
