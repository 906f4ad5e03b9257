import assert from "node:assert/strict";
import { test } from "node:test";

import { withoutIcons, withoutLinks } from "../../../editors/vscode/src/plain_text.js";

test("a file name cannot put a command link in a message", () => {
  assert.doesNotMatch(withoutLinks("/src/[fix](command:a)/[it](command:b).cpp"), /\]\(/);
});

test("a name cannot put an icon in a picker", () => {
  assert.equal(withoutIcons("build $(check)"), "build \\$(check)");
});
