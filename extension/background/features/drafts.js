// A message that is being written: the folder that its window shows, which is where it goes once it is sent.

import { text } from "../../common/text.js";
import { host, request } from "../host/port.js";
import { memory, recalled } from "../memory.js";
import { mayRead } from "../sync/landmarks.js";
import { draftAsMail, readOrStandIn } from "../sync/mail.js";
import { mailbox } from "../sync/mailbox.js";
import { isOpen, onSendingBegins, readDraft } from "../thunderbird/compose.js";
import { currentHeader } from "../thunderbird/messages.js";
import { labelButton } from "../thunderbird/windows.js";
import { sleep } from "../time.js";
import { shortName } from "./filing.js";

// Thunderbird reports no typing, so the draft is looked at now and then.
const LOOK_MS = 2000;
// Reading a draft with pictures stops its window for a moment. That may take this share of the time.
const MOST_BUSY = 0.02;
const READ_SECONDS = 3;
// The outcome of sending is reported after the window has closed.
const LINGER_MS = 60_000;

export class Drafts {
  /** @type {Map<number, Draft>} By tab. */
  #drafts = new Map();

  /** @param {number} tabId */
  of(tabId) {
    const known = this.#drafts.get(tabId);
    if (known) {
      return known;
    }
    const draft = new Draft(tabId);
    this.#drafts.set(tabId, draft);
    draft.follow().finally(() => sleep(LINGER_MS).then(() => this.#drafts.delete(tabId)));
    return draft;
  }

  /** @param {number} tabId */
  known(tabId) {
    return this.#drafts.get(tabId);
  }
}

class Draft {
  /** @type {string | null | undefined} The folder that the user has picked, or null for none. */
  #choice = undefined;
  /** @type {boolean | undefined} The user's wish for this message, where it is not the setting's. */
  #wantsAnswered = undefined;
  /** @type {{folderId: string | null, answered: MessageHeader | null}} What the button promises. */
  shown = { folderId: null, answered: null };
  isBeingSent = false;
  #tabId;
  #begun = new Date();
  /** @type {string | null} */
  #suggestion = null;
  /** @type {Awaited<ReturnType<typeof readDraft>> | null} */
  #details = null;
  /** @type {MessageHeader | null} The message that it answers or forwards. */
  #related = null;
  /** Its writer can encrypt it, and may do so at the last moment. */
  #mayBeEncrypted = false;
  #rankedAs = "";
  #nextLook = 0;

  /** @param {number} tabId */
  constructor(tabId) {
    this.#tabId = tabId;
  }

  /** Resolves when the window has closed. Asking whether it has also keeps the background page awake. */
  async follow() {
    /** @type {(() => void) | null} */
    let stopListening = null;
    for (let isFirst = true; isFirst || (await isOpen(this.#tabId)); isFirst = false) {
      // An automatic save may be encrypting it at any time, and must not be disturbed by a look.
      const looks = isFirst || (memory.filing.file_on_send && this.#choice === undefined && !this.#mayBeEncrypted);
      if (looks) {
        stopListening ??= onSendingBegins(this.#tabId, () => (this.isBeingSent = true));
        // With no suggestion, the message is sent and kept as it would be without MailMind.
        await this.#look().catch(() => {});
      } else {
        stopListening?.();
        stopListening = null;
      }
      await this.#label();
      await sleep(LOOK_MS);
    }
    stopListening?.();
  }

  /** For the picker. */
  async describe() {
    await (this.isBeingSent || this.#read());
    const filesAnswered = this.#details?.type === "reply" && this.#related ? this.#filesAnswered() : null;
    return { account: this.#details?.account, choice: this.#choice, isOn: memory.filing.file_on_send, filesAnswered };
  }

  async rank() {
    const related = this.#related;
    const answered = related && {
      raw: (await readOrStandIn(related, READ_SECONDS)).raw,
      folder: related.folder?.id ?? "",
    };
    const ranking = await request("suggest_for_draft", {
      raw: this.#asMail(),
      answered,
      account: this.#details?.account,
    });
    const existing = new Set((await mailbox.tree()).folders.map(({ key }) => key));
    const folders = ranking.folders.filter(({ key }) => existing.has(key));
    return { folders, unsure: ranking.unsure || folders[0] !== ranking.folders[0] };
  }

  /** @param {string | null} folderId */
  choose(folderId) {
    this.#choice = folderId;
    return this.#label();
  }

  /** @param {boolean} isWanted */
  takeAnsweredAlong(isWanted) {
    this.#wantsAnswered = isWanted;
    return this.#label();
  }

  async #label() {
    const isPromised = this.#choice !== undefined || memory.filing.file_on_send;
    const folderId = this.#choice === undefined ? this.#suggestion : this.#choice;
    const name = folderId && (await shortName(folderId));
    // What is filed is what the user saw when they sent it.
    if (this.isBeingSent || !(await isOpen(this.#tabId))) {
      return;
    }
    const answered = isPromised && this.#filesAnswered() ? this.#related : null;
    this.shown = { folderId: isPromised ? folderId : null, answered };
    const [label, title] = !name
      ? [this.#choice === null ? text("sendUnfiled") : null, null]
      : isPromised
        ? [text("suggestFolderLabel", name), text(answered ? "sendTitleBoth" : "sendTitle", name)]
        : [text("sendOffer", name), null];
    await labelButton("compose", this.#tabId, label, title);
  }

  async #look() {
    await recalled;
    if (this.isBeingSent || memory.learning === "stopped" || performance.now() < this.#nextLook) {
      return;
    }
    await this.#read();
    const mail = `${this.#details?.account} ${this.#asMail()}`;
    // A folder that was renamed or deleted meanwhile needs a new suggestion too.
    if (mail !== this.#rankedAs || (this.#suggestion && !(await shortName(this.#suggestion)))) {
      const ranking = (await this.#mayBeRanked()) ? await this.rank() : null;
      [this.#rankedAs, this.#suggestion] = [mail, ranking && !ranking.unsure ? ranking.folders[0].key : null];
    }
  }

  async #read() {
    const began = performance.now();
    const [earlier, details] = [this.#details, await readDraft(this.#tabId)];
    // The first read also waits for the window to load.
    this.#nextLook = earlier ? began + (performance.now() - began) / MOST_BUSY : 0;
    this.#mayBeEncrypted ||= Boolean(details.selectedEncryptionTechnology);
    this.#details = this.#mayBeEncrypted ? { ...details, subject: "", plainTextBody: "" } : details;
    // Of a draft that is opened again, the related message is that draft.
    if (["reply", "forward"].includes(details.type) && details.relatedMessageId) {
      this.#related ??= await currentHeader(details.relatedMessageId);
    }
  }

  /** A reply quotes what it answers, so it is kept out along with that. */
  async #mayBeRanked() {
    await mailbox.share();
    const isExcluded = (await host.settings()).excluded.includes(this.#details?.account ?? "");
    return !isExcluded && (!this.#related || mayRead(mailbox.stateOf(this.#related), [this.#related]));
  }

  #asMail() {
    return this.#details ? draftAsMail(this.#details, this.#begun) : "";
  }

  /** By the setting, mail that is filed already stays where it is. */
  #filesAnswered() {
    const role = this.#related && mailbox.stateOf(this.#related).entry?.role;
    const isUnfiled = ["inbox", "archive"].includes(role ?? "");
    return this.#details?.type === "reply" && (this.#wantsAnswered ?? (memory.filing.file_answered && isUnfiled));
  }
}
