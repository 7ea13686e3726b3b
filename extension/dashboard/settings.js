// The choice of address network. The host keeps it, and a change takes effect at once.

import { ask, element, showProblem } from "../common/page.js";
import { reportOf } from "../common/problem.js";

const encoding = /** @type {HTMLSelectElement} */ (element("#settings select"));
const switches = [...element("#settings").querySelectorAll("input")];

/** @param {{network?: object}} changes */
async function exchange(changes) {
  try {
    const { network } = await ask("settings", changes);
    encoding.value = network.encoding;
    switches.forEach((input) => (input.checked = network[input.name]));
  } catch (error) {
    showProblem(reportOf(error));
  }
}

element("#settings").addEventListener("toggle", () => exchange({}));
element("#settings").addEventListener("change", () => {
  const chosen = Object.fromEntries(switches.map(({ name, checked }) => [name, checked]));
  exchange({ network: { encoding: encoding.value, ...chosen } });
});
