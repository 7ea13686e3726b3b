// The user's own tags: how much each is used, its record, and whether new mail gets it unasked.

import { ask, element, fill, input, instantiate } from "../common/page.js";
import { exactPercent, text } from "../common/text.js";
import { on, startPage } from "./parts/frame.js";

/** @type {Map<string, HTMLElement>} By the tag's key. */
const sections = new Map();
let isMeasured = false;

async function load() {
  const [{ tags }, { automatic_tags: automatic }] = await Promise.all([ask("count_tags", {}), ask("settings", {})]);
  const inUse = tags.filter(({ key, messages, added }) => messages || added || key in automatic);
  element("#none").hidden = inUse.length > 0;
  sections.forEach((section, key) => (section.hidden = !inUse.some((tag) => tag.key === key)));
  inUse.forEach((tag) => update(sections.get(tag.key) ?? draw(tag.key), tag, tag.key in automatic));
}

/** @param {import("../background/sync/progress.js").Progress} progress */
async function follow({ phase }) {
  // The replay would compete with learning, and be out of date at once.
  if (phase === "idle") {
    await ask("tag_record", {});
    isMeasured = true;
  }
  await load();
}

/** @param {string} key */
function draw(key) {
  const section = instantiate("#tag");
  section.dataset.key = key;
  element(".old", section).setAttribute("href", `tagging.html?tag=${encodeURIComponent(key)}`);
  const box = input(".automatic", section);
  on(box, "change", () => ask("settings", { automatic_tags: { [key]: box.checked } }).then(load));
  sections.set(key, section);
  element("#tags").append(section);
  return section;
}

/**
 * @param {HTMLElement} section
 * @param {Host.TagReport} tag
 * @param {boolean} isAutomatic
 */
function update(section, { label, messages, added, refused, threshold }, isAutomatic) {
  const record = threshold
    ? text("tagRecord", exactPercent(threshold.right), threshold.sample)
    : text(isAutomatic ? "tagRecordLost" : "tagRecordNone");
  fill(section, {
    ".label": label,
    ".counts": [text("tagGiven", messages), added && text("tagAdded", added, refused)].filter(Boolean).join(" · "),
    ".threshold": isMeasured ? record : text("replaying"),
  });
  // The figure comes first: until it is there, automatic tagging can only be turned off.
  const disabled = !isAutomatic && !(isMeasured && threshold);
  Object.assign(input(".automatic", section), { checked: isAutomatic, disabled });
}

startPage(load, follow);
