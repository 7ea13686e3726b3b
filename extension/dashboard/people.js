// Correspondents, each with the guess and its evidence, to confirm or correct.

import { ask, element, fill, input, instantiate } from "../common/page.js";
import { percent, text } from "../common/text.js";
import { attempt, on, startPage } from "./parts/frame.js";
import { Rows, setActions } from "./parts/rows.js";
import { chooseCandidate, chooseClass, chooseOtherAddress } from "./people/choosing.js";
import { addClasses, loadClasses } from "./people/classes.js";
import { showMail } from "./people/mail.js";
import { accept, isOffered, offer } from "./people/offer.js";

/** @typedef {Host.Person} Person */

const PAGE = 30;
const MOST_DESCRIBED = 500;
const list = element("#people");
const rows = new Rows(element("#lists"));
let [asked, changes] = [0, 0];
/** @type {(() => unknown) | undefined} A change moves the focus on, so R also works from another row. */
let acceptLatestOffer;

const personRows = () => rows.all().filter((row) => row.dataset.address);
const addressOf = (/** @type {HTMLElement} */ row) => row.dataset.address ?? "";
const addressesOf = (/** @type {Person} */ person) => [person.address, ...person.other_addresses];
const rowOf = (/** @type {string | null} */ address) => personRows().find((row) => addressOf(row) === address);

/** @param {boolean} more */
async function load(more = false) {
  const number = ++asked;
  const unconfirmed = input("#unconfirmed").checked;
  const offset = more ? list.querySelectorAll(unconfirmed ? ".row:not(.confirmed)" : ".row").length : 0;
  const shown = input("#order").value === "telling" ? personRows().slice(0, more ? undefined : 0) : null;
  const wanted = { search: input("#search").value, unconfirmed, offset, limit: PAGE, shown: shown?.map(addressOf) };
  const { people, total, questions } = await ask("people", wanted);
  if (number === asked) {
    const unseen = people.filter(({ address }) => !more || !rowOf(address));
    const drawn = unseen.map((person) => draw(instantiate("#person"), person));
    list[more ? "append" : "replaceChildren"](...drawn);
    element("#count").textContent = total ? text("peopleCount", total) : text("peopleNone");
    element("#more").hidden = offset + people.length >= total;
    if (more) {
      rows.focus(drawn[0]);
    } else {
      element("#office").replaceChildren(...questions.map(drawQuestion));
      // The keyboard starts with the first person, and not with a question above.
      drawn[0]?.setAttribute("tabindex", "0");
    }
    rows.ready();
  }
}

/** A change reaches others too. Their rows stay where they are, and only the last of several changes asks. */
const describeAgain = attempt(async () => {
  const number = ++changes;
  await navigator.locks.request("describing people", async () => {
    if (number === changes) {
      const { people } = await ask("describe_people", {
        addresses: personRows().map(addressOf).slice(-MOST_DESCRIBED),
      });
      const byAddress = new Map(personRows().map((row) => [addressOf(row), row]));
      for (const person of people) {
        const row = byAddress.get(person.address);
        if (row) {
          draw(row, person);
        }
      }
      await loadClasses();
    }
  });
});

/**
 * @param {HTMLElement} row
 * @param {Person} person
 */
function draw(row, person) {
  const { address, name, label, confirmed } = person;
  const addresses = addressesOf(person);
  const tag = person.tag ? text("tagIs", person.tag) : text("noTag");
  fill(row, {
    ".name": name || address,
    ".address": (name ? addresses : person.other_addresses).join(", "),
    ".sides": person.in_words,
    ".confidence": [confirmed ? "✓" : percent(person.probability), person.user_in_words, !confirmed && tag]
      .filter(Boolean)
      .join(" · "),
    ".evidence": [text("exchanged", person.received, person.sent), ...person.evidence].join(" · "),
  });
  row.dataset.address = address;
  row.classList.toggle("confirmed", confirmed);
  element("[data-key=Enter]", row).hidden = confirmed;
  element("[data-key=Delete]", row).hidden = !confirmed;
  setActions(row, {
    Enter: () => confirm(row, person, { name: label }),
    Delete: () => confirm(row, person, null),
    c: async () => confirm(row, person, await chooseClass(person)),
    m: () => showMail(name || address, { addresses }),
    r: () => (isOffered(row) ? retag(row, person) : acceptLatestOffer?.()),
    j: () => join(row, person),
  });
  return row;
}

/**
 * @param {HTMLElement} row
 * @param {Person} before
 * @param {import("./people/choosing.js").Choice | null | undefined} choice Null guesses again.
 */
async function confirm(row, before, choice) {
  if (choice === undefined) {
    return;
  }
  if (choice) {
    // At once, so that the next key is for the next person.
    rows.focus(rows.neighbour(row, 1));
  }
  if (choice?.broader !== undefined) {
    await ask("classes", { add: choice.name, broader: choice.broader });
  }
  const person = await ask("confirm", { address: before.address, label: choice && choice.name });
  draw(row, person);
  describeAgain();
  if (person.tag !== before.tag) {
    await offerToRetag(row, person);
  }
}

/**
 * @param {HTMLElement} row
 * @param {Person} person
 */
async function offerToRetag(row, person) {
  if (person.received && (await ask("usesTags"))) {
    offer(row, person.tag ? text("retagOffer", person.tag) : text("retagOfferNone"));
    acceptLatestOffer = () => retag(row, person);
  }
}

/**
 * @param {HTMLElement} row
 * @param {Person} person
 */
function retag(row, person) {
  return accept(row, async () => text("retagged", await ask("retag", { addresses: addressesOf(person) })));
}

/** @param {Host.Question} question */
function drawQuestion(question) {
  const { label } = question;
  const row = instantiate("#question");
  const remove = () => {
    rows.focus(rows.neighbour(row, 1));
    row.remove();
  };
  fill(row, { ".name": question.text });
  setActions(row, {
    async Enter() {
      const address = await chooseCandidate(question);
      if (address) {
        const person = await ask("confirm", { address, label });
        // The answer is shown at the top, where it can be taken back.
        const answer = draw(rowOf(person.address) ?? instantiate("#person"), person);
        list.prepend(answer);
        if (!question.has_several) {
          remove();
          rows.focus(answer);
        }
        describeAgain();
        await offerToRetag(answer, person);
      }
    },
    Delete() {
      remove();
      return ask("dismiss_question", { label });
    },
  });
  return row;
}

/**
 * @param {HTMLElement} row
 * @param {Person} person
 */
async function join(row, person) {
  const other = await chooseOtherAddress(person);
  if (other !== undefined) {
    draw(row, await ask("join", { address: person.address, other }));
    rowOf(other)?.remove();
    await (other ? describeAgain() : load());
  }
}

on(input("#search"), "input", load);
on(input("#unconfirmed"), "change", load);
on(input("#order"), "change", load);
on(element("#more"), "click", () => load(true));
input("#search").addEventListener("keydown", (event) => {
  if (event.key === "ArrowDown") {
    event.preventDefault();
    rows.focus(personRows()[0]);
  }
});
addClasses(describeAgain);
startPage(load, () => list.children.length || load());
