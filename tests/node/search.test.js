import assert from "node:assert/strict";
import { test } from "node:test";

import { placesFor, tellingName } from "../../extension/common/places.js";
import { Search } from "../../extension/common/search.js";

const ACCOUNTS = new Map([
  ["w", "Work"],
  ["h", "robin@home.example"],
]);
const FOLDERS = [
  ...["Clients", "Clients/Yilmaz", "Clients/Yilmaz/2026-001", "Clients/Müller", "Old/Müller", "Bills", "Privacy"].map(
    (path) => ({ key: `w://${path}`, path, account: "w" }),
  ),
  ...["Bills", "Projects/Library Roof", "Meyer", "Maier"].map((path) => ({ key: `h://${path}`, path, account: "h" })),
];
const search = new Search(
  FOLDERS,
  ({ path }) => path,
  ({ account }) => ACCOUNTS.get(account),
);
const found = (typed) => search.find(typed).map(({ key }) => key);
const places = (typed) => placesFor(typed, FOLDERS, ACCOUNTS, "w").map(({ account, path }) => `${account}://${path}`);

test("one letter may be wrong, added, missing or swapped, anywhere in the word", () => {
  const word = "yilmaz";
  for (let at = 0; at < word.length - 1; at++) {
    const [before, after] = [word.slice(0, at), word.slice(at + 1)];
    const swapped = before + after[0] + word[at] + after.slice(1);
    for (const typed of [`${before}q${after}`, `${before}q${word.slice(at)}`, before + after, swapped]) {
      const { items, isClear } = search.guess(typed);
      assert.ok(found(typed).length || (isClear && items[0].path === "Clients/Yilmaz"), typed);
    }
  }
});

test("two typos, a short word and a number are never put right", () => {
  for (const typed of ["ylimza", "bix", "2026-002", "yilmaz/2026-002", "clinets yilmza"]) {
    assert.deepEqual([found(typed), search.guess(typed).items], [[], []], typed);
  }
});

test("a typo that fits two folders is not clear", () => {
  const { items, isClear } = search.guess("mayer");
  assert.deepEqual([items.map(({ path }) => path).sort(), isClear], [["Maier", "Meyer"], false]);
});

test("an account's name narrows the search, and alone is only a guess", () => {
  assert.deepEqual(
    [found("work bills"), found("bills home"), found("home/bi")],
    [["w://Bills"], ["h://Bills"], ["h://Bills"]],
  );
  assert.deepEqual([found("work"), found("meyer/home")], [[], []]);
  assert.deepEqual([search.guess("robin").items.length, search.guess("robin").isClear], [4, false]);
});

test("initials come before letters inside a word", () => {
  assert.deepEqual(found("cy"), ["w://Clients/Yilmaz", "w://Privacy"]);
  assert.deepEqual([found("lr"), found("plr")], [["h://Projects/Library Roof"], ["h://Projects/Library Roof"]]);
});

test("a new folder is offered under each existing one that its path begins with", () => {
  assert.deepEqual(places("Yilmaz/2026-002"), ["w://Clients/Yilmaz/2026-002", "w://Yilmaz/2026-002"]);
  assert.deepEqual(places("mueller/A/B"), ["w://Clients/Müller/A/B", "w://Old/Müller/A/B", "w://mueller/A/B"]);
  assert.deepEqual(places("clients/Nord"), ["w://Clients/Nord"]);
  assert.equal(places("robin@home.example/New")[0], "h://New");
});

test("what exists is not offered, but a name that exists only deeper may be made at the top", () => {
  assert.deepEqual([places("Yilmaz/2026-001"), places("bills"), places(" / ")], [[], [], []]);
  assert.deepEqual(places("Yilmaz"), ["w://Yilmaz"]);
});

test("a button shows as much of the path as tells the folder from its namesakes", () => {
  const others = ["Work/Clients/Berger/Invoices", "Home/Bills"].map((path) => path.split("/"));
  const name = (path) => tellingName(path.split("/"), others);
  assert.deepEqual(["Work/Clients/Yilmaz/Invoices", "Work/Bills", "Work/Clients/Yilmaz"].map(name), [
    "Yilmaz/Invoices",
    "Work/Bills",
    "Yilmaz",
  ]);
  assert.notEqual(name("Work/Brightline Energy contract 2026"), name("Work/Brightline Energy contract 2027"));
});
