// Review's second view: mail that is probably misfiled, and folders that are probably one. It only proposes.

import { loadFolders } from "../common/folders.js";
import { ask, element, fill, instantiate } from "../common/page.js";
import { day, text, undoneInWords } from "../common/text.js";
import { startPage } from "./parts/frame.js";
import { Rows, setActions } from "./parts/rows.js";

const rows = new Rows(element("#misfiled"));

async function load() {
  const [folders, { misfiled, twins }] = await Promise.all([loadFolders(), ask("checkFolders")]);
  const pathOf = (/** @type {string} */ key) => {
    const { path = "", account = "" } = folders.byKey.get(key) ?? {};
    return (folders.byPath.get(path)?.length ?? 0) > 1 ? `${folders.accounts.get(account)}/${path}` : path;
  };
  element("#misfiled").replaceChildren(...misfiled.map((one) => drawStray(one, pathOf)));
  element("#count").textContent = text(misfiled.length ? "misfiledExplanation" : "foundNone");
  element("#twins").replaceChildren(
    ...twins.map(([smaller, larger]) => drawTwin(smaller, pathOf(smaller), pathOf(larger))),
  );
  element("#twins-count").textContent = text(twins.length ? "twinsExplanation" : "foundNone");
  rows.ready();
}

/**
 * @param {Host.Misfiled & {header: MessageHeader}} stray
 * @param {(key: string) => string} pathOf
 */
function drawStray({ header, folder, belongs_in: destination, date }, pathOf) {
  const row = instantiate("#stray");
  fill(row, {
    ".subject": /** @type {ShownHeader} */ (header).subject,
    ".author": `${header.author} · ${day(date)}`,
    ".path": text("suggestFolderLabel", pathOf(destination)),
    ".where": text("strayIn", pathOf(folder)),
  });
  /** @param {string} id */
  async function undo(id) {
    setActions(row, {});
    fill(row, { ".where": undoneInWords(await ask("undo", { id })) });
    element(".buttons", row).hidden = true;
  }
  setActions(row, {
    o: () => ask("openMessage", { header }),
    async Enter() {
      setActions(row, {});
      const { id } = await ask("fileReviewed", { headers: [header], destination });
      fill(row, { ".where": text("strayMoved"), ".accept": text("undo") });
      element("[data-key=o]", row).hidden = true;
      setActions(row, { Enter: () => undo(id) });
      rows.focus(rows.neighbour(row, 1));
    },
  });
  return row;
}

/**
 * @param {string} key
 * @param {string} path
 * @param {string} otherPath
 */
function drawTwin(key, path, otherPath) {
  const row = instantiate("#twin");
  fill(row, { ".paths": text("twinPair", path, otherPath), a: text("reviewNamed", path) });
  element("a", row).setAttribute("href", `review.html?folder=${encodeURIComponent(key)}`);
  return row;
}

startPage(load);
