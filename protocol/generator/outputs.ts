// Every file that comes from the schema.

import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

import { cppBindingHeader, cppBindingSource, cppMessages } from "./cpp.js";
import { withReference } from "./reference.js";
import { parseSchema } from "./schema.js";
import { typescriptMessages } from "./typescript.js";

function inRepository(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}

/** What each generated file should hold, by its absolute path. */
export function generatedFiles(): Map<string, string> {
  const schema = parseSchema(readFileSync(inRepository("protocol/schema.json"), "utf8"));
  const page = inRepository("docs/protocol.md");
  return new Map([
    [inRepository("protocol/generated/messages.ts"), typescriptMessages(schema)],
    [inRepository("protocol/generated/messages.h"), cppMessages(schema)],
    [inRepository("protocol/generated/messages_json.h"), cppBindingHeader(schema)],
    [inRepository("protocol/generated/messages_json.cpp"), cppBindingSource(schema)],
    [page, withReference(readFileSync(page, "utf8"), schema)],
  ]);
}
