// Saving and opening files.

import { offerDownload } from "../../background/thunderbird/addon.js";
import { ask, element, input } from "../../common/page.js";
import { Problem } from "../../common/problem.js";
import { text } from "../../common/text.js";
import { on } from "./frame.js";

// Written as JSON, the file must still fit in one request.
const MAX_MEGABYTES = 30;

/**
 * @param {string} filename
 * @param {string} content
 */
export function saveFile(filename, content) {
  return offerDownload(filename, new Blob([content]));
}

export async function saveBackup() {
  await saveFile("mailmind.json", (await ask("export", {})).content);
}

/**
 * For the page's `#import` button and `#file` field.
 *
 * @param {(file: {name: string, content: string}) => unknown} use The content has one byte in each character.
 */
export function whenFileIsChosen(use) {
  const field = input("#file");
  on(element("#import"), "click", () => field.click());
  on(field, "change", async () => {
    const [file] = field.files ?? [];
    field.value = "";
    if (file.size > MAX_MEGABYTES * 1e6) {
      throw new Problem({ code: "bad_file", message: text("errorFileSize", file.name, MAX_MEGABYTES) });
    }
    // Widened to 16 bits, each byte is its own character.
    const content = new TextDecoder("utf-16le").decode(Uint16Array.from(new Uint8Array(await file.arrayBuffer())));
    await use({ name: file.name, content });
  });
}
