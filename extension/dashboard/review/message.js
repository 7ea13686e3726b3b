// A message's row, and its preview. Its text is fetched when the row comes into view, which marks nothing as read.

import { ask, element, fill, instantiate } from "../../common/page.js";
import { chanceInWords, day, text } from "../../common/text.js";

/** @type {WeakMap<Element, MessageRow>} */
const rows = new WeakMap();
const watcher = new IntersectionObserver((seen) => {
  seen.filter(({ isIntersecting }) => isIntersecting).forEach(({ target }) => rows.get(target)?.look(false));
});

export class MessageRow {
  element = instantiate("#message");
  /** @type {Host.Reply<"preview"> | null} */
  #glimpse = null;
  #isTicked = false;
  #entry;
  #folderId;

  /**
   * @param {import("./sorting.js").Entry} entry
   * @param {string | undefined} folderId Where its group goes.
   */
  constructor(entry, folderId) {
    this.#entry = entry;
    this.#folderId = folderId;
    const { author, subject, date, read, flagged } = entry.header;
    const name = author.replace(/^"?(.+?)"? <.*/, "$1");
    fill(this.element, { ".author": name, ".subject": subject, ".date": day(date.getTime() / 1000) });
    this.element.title = `${author}\n${subject}`;
    this.element.classList.toggle("unread", !read);
    this.element.classList.toggle("starred", flagged);
    this.element.classList.toggle("follows", entry.conversation.entries[0] !== entry);
    this.element.addEventListener("focus", () => this.#preview());
    rows.set(this.element, this);
    watcher.observe(this.element);
  }

  /** @param {boolean} isTicked */
  draw(isTicked) {
    this.#isTicked = isTicked;
    const { header, best } = this.#entry;
    const chance = best && best.key === this.#folderId ? chanceInWords(best) : "";
    const reason = this.#folderId
      ? (this.#glimpse?.reasons[this.#folderId] ?? (chance ? "" : text("withConversation")))
      : "";
    const hasAttachment = Boolean(this.#glimpse?.attachments.length);
    const states = [
      text(isTicked ? "isTicked" : "isNotTicked"),
      ...[!header.read && "isUnread", header.flagged && "isStarred", hasAttachment && "hasAttachment"].map(
        (name) => name && text(name),
      ),
    ];
    const spoken = [header.author, header.subject, day(header.date.getTime() / 1000), ...states, chance, reason].filter(
      Boolean,
    );
    Object.assign(element("input", this.element), { checked: isTicked });
    if (this.element.ariaLabel !== spoken.join(". ")) {
      this.element.ariaLabel = spoken.join(". ");
      element("input", this.element).ariaLabel = header.subject || header.author;
      this.element.classList.toggle("attached", hasAttachment);
      fill(this.element, { ".confidence": chance, ".reason": reason });
    }
  }

  /** @param {boolean} isAskedFor A large message is fetched only for a row that the user has gone to. */
  async look(isAskedFor) {
    watcher.unobserve(this.element);
    this.#glimpse ??= await ask("preview", { header: this.#entry.header, isAskedFor }).catch(() => null);
    this.draw(this.#isTicked);
  }

  async #preview() {
    const { author, subject } = this.#entry.header;
    const pane = element("#preview");
    fill(pane, { ".subject": subject, ".author": author, ".text": "", ".attachments": "" });
    await this.look(true);
    if (document.activeElement === this.element) {
      const { text: words = "", attachments = [], encrypted = false } = this.#glimpse ?? {};
      const missing = encrypted ? text("previewEncrypted") : this.#glimpse ? "" : text("previewAway");
      fill(pane, { ".text": words.replace(/\n\s*\n/g, "\n") || missing, ".attachments": attachments.join(", ") });
    }
  }
}
