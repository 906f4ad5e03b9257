// `npm run generate`: rewrites the files that come from protocol/schema.json.

import { existsSync, readFileSync, writeFileSync } from "node:fs";

import { generatedFiles } from "./outputs.js";

for (const [path, content] of generatedFiles()) {
  // A file that keeps its time stamp is not compiled again.
  if (!existsSync(path) || readFileSync(path, "utf8") !== content) writeFileSync(path, content);
}
