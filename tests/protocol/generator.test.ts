import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { test } from "node:test";

import { generatedFiles } from "../../protocol/generator/outputs.js";
import { parseSchema } from "../../protocol/generator/schema.js";

function schemaWithField(type: string): string {
  const types = { Row: { doc: "", fields: { cell: [type, ""] } } };
  return JSON.stringify({ enums: {}, types, commands: {}, requests: {}, notifications: {} });
}

for (const [path, content] of generatedFiles()) {
  void test(`${basename(path)} is what the schema generates`, () => {
    assert.ok(readFileSync(path, "utf8") === content, `${path} is out of date. Run \`npm run generate\`.`);
  });
}

void test("a type may be a nested list and optional", () => {
  const [row] = parseSchema(schemaWithField("string[][]?")).structs;
  assert.deepEqual(row?.fields[0]?.type, { name: "string", arrayDepth: 2, isOptional: true });
});

void test("a mistake in the schema names its field", () => {
  assert.throws(() => parseSchema(schemaWithField("Cell")), /Row\.cell uses Cell/);
  assert.throws(() => parseSchema(schemaWithField("int?[]")), /Row\.cell has the type "int\?\[\]"/);
});
