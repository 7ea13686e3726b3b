// Carries out what the user has chosen in the picker. Each is one command, because the picker may close meanwhile.

import { keyOf } from "../../common/keys.js";
import { text } from "../../common/text.js";
import { showFolder } from "../thunderbird/windows.js";
import { restOfConversation } from "./conversation.js";
import { archive, file, shortName } from "./filing.js";
import { confirm, warn } from "./notices.js";
import { setTag, tagsAreSet } from "./own-tags.js";
import { picker } from "./picker.js";

/**
 * @param {object} details
 * @param {MessageHeader[]} details.headers
 * @param {import("./filing.js").Destination | null} details.destination Null to archive.
 * @param {boolean} details.copy
 * @param {boolean} details.withConversation
 * @param {boolean} details.isWarned
 * @returns {Promise<boolean>} False if the user must first be told that keys have got through.
 */
export async function filePicked({ headers: claimed, destination, copy, withConversation, isWarned }) {
  const [headers] = await Promise.all([picker.toFile(claimed, isWarned), tagsAreSet()]);
  if (headers && withConversation) {
    await fileConversation(headers, destination, copy);
  } else if (headers) {
    await (destination ? file("message", [{ headers, destination, copy }]) : archive(headers));
  }
  return headers !== null;
}

/**
 * @param {MessageHeader[]} headers
 * @param {import("./filing.js").Destination | null} destination
 * @param {boolean} copy
 */
async function fileConversation(headers, destination, copy) {
  const { moving, copying, missing } = await restOfConversation(headers);
  const all = [...headers, ...moving];
  if (destination) {
    const moves = [
      { headers: all, destination, copy },
      { headers: copying, destination, copy: true },
    ];
    const { steps } = await file(moving.length + copying.length ? "conversation" : "message", moves);
    const name = await shortName(steps.at(0)?.folder ?? "");
    const count = steps.flatMap(({ traces }) => traces).length;
    await confirm(text(count > 1 ? "filedSeveral" : "filedOne", name ?? "", count));
  } else {
    await archive(all);
  }
  if (missing) {
    await warn(text("notAllFiled"), text("conversationMissing", missing));
  }
}

/**
 * @param {object} details
 * @param {MessageHeader[]} details.headers
 * @param {Record<string, Host.Destination>} details.each By the key of each message that is to go.
 * @param {boolean} details.copy
 * @param {boolean} details.isWarned
 */
export async function fileEach({ headers: claimed, each, copy, isWarned }) {
  const [headers] = await Promise.all([picker.toFile(claimed, isWarned), tagsAreSet()]);
  if (headers) {
    const going = headers.filter((header) => keyOf(header) in each);
    const byFolder = Map.groupBy(going, (header) => each[keyOf(header)].key);
    await file(
      "each",
      [...byFolder].map(([destination, its]) => ({ headers: its, destination, copy })),
    );
    await confirm(text("filedEach", going.length, headers.length));
  }
  return headers !== null;
}

/**
 * @param {{headers: MessageHeader[], tag: string, isWarned: boolean}} details
 * @returns {Promise<MessageHeader[] | null>} Those that have got it. Null as for filing.
 */
export async function tagPicked({ headers: claimed, tag, isWarned }) {
  // Otherwise the tag might pass for the work of a stray key.
  const headers = await picker.toFile(claimed, isWarned);
  return headers && setTag({ headers, tag });
}

/** @param {{tab: Tab | undefined, folderId: string, inNewTab: boolean, isWarned: boolean}} details */
export async function goTo({ tab, folderId, inNewTab, isWarned }) {
  // What stray keys have done is put right first.
  const mayGo = (await picker.toFile([], isWarned)) !== null;
  if (mayGo) {
    await showFolder(tab, folderId, inNewTab);
  }
  return mayGo;
}
