import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { packageFor } from "../../extension/dashboard/parts/packages.js";

test("each computer is offered its own download, and each download is offered", () => {
  const targets = readFileSync(new URL("../../packager/targets.py", import.meta.url), "utf8");
  const computers = ["win x86-32", "linux x86-64", "mac aarch64", "mac x86-64"].map((name) => name.split(" "));
  assert.deepEqual(
    computers.map(([os, arch]) => packageFor({ os, arch })),
    targets.match(/mailmind-[\w.-]+/g),
  );
});

test("a computer that has no download is offered none", () => {
  assert.equal(packageFor({ os: "linux", arch: "aarch64" }), undefined);
  assert.equal(packageFor({ os: "openbsd", arch: "x86-64" }), undefined);
});
