import assert from "node:assert/strict";
import { test } from "node:test";

import { plan } from "../../extension/background/sync/plan.js";
import { History, readFolder } from "./history.js";

test("a folder whose count is right is not listed", () => {
  assert.equal(plan(readFolder(5), 5, true).list, null);
});

test("new mail is listed only until the counts agree", () => {
  assert.equal(plan(readFolder(5), 7, true).list.whole, false);
});

test("an empty listing forgets nothing until an event shows that the folder is synced", () => {
  const folder = readFolder(5);
  assert.equal(plan(folder, 0, true).list, null);
  folder.noteLostEvent();
  assert.equal(plan(folder, 0, true).list.isSynced, true);
});

test("a folder on a server that has lost most of its mail without a word is only partly synced", () => {
  assert.equal(plan(readFolder(10), 4, true).list.mayForget, false);
  assert.equal(plan(readFolder(10, { isRemote: false }), 4, true).list.mayForget, true);
});

test("a doubt that arises during a listing outlasts it", () => {
  const folder = readFolder(5);
  folder.noteLostEvent();
  const { list } = plan(folder, 5, true);
  folder.noteLostEvent();
  folder.noteListed(list);
  assert.equal(plan(folder, 5, true).list.whole, true);
});

test("a folder that is not read is never listed for learning", () => {
  const folder = Object.assign(readFolder(5), { status: null, isForced: true, entry: { has_landmark: true } });
  assert.deepEqual(plan(folder, 9, true), { list: null, identify: false, mark: true });
});

test("in 300 random histories, no mail is forgotten that is still there, and the host ends with the truth", () => {
  for (let seed = 1; seed <= 300; seed++) {
    const history = new History(seed);
    for (let step = 0; step < 60; step++) {
      history.step();
      assert.deepEqual(history.wronglyForgotten, [], `seed ${seed}`);
    }
    history.settle();
    assert.deepEqual([...history.learned].sort(), [...history.onServer].sort(), `seed ${seed}`);
  }
});
