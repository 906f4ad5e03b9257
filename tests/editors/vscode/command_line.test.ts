import assert from "node:assert/strict";
import { test } from "node:test";

import { splitArguments } from "../../../editors/vscode/src/command_line.js";

test("arguments are split and quoted as in a shell", () => {
  assert.deepEqual(splitArguments("  "), []);
  assert.deepEqual(splitArguments(" -n\t3 "), ["-n", "3"]);
  assert.deepEqual(splitArguments(`--in="a b".csv '' 'say "hi"' it\\'s`), ["--in=a b.csv", "", 'say "hi"', "it's"]);
  assert.deepEqual(splitArguments(String.raw`"a\"b" "\d+" '\\' café`), ['a"b', "\\d+", "\\\\", "café"]);
});

test("nothing in an argument is expanded", () => {
  assert.deepEqual(splitArguments("$HOME ~ *.txt a;b"), ["$HOME", "~", "*.txt", "a;b"]);
});

test("a line that ends in a quote or an escape is refused", () => {
  for (const line of ['a "b', "it's", "a\\", '"a\\"']) assert.equal(splitArguments(line), undefined, line);
});
