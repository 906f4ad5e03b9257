// `npm run package`: packs build/vscode into build/heaplight.vsix.

import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { createVSIX } from "@vscode/vsce";

const build = fileURLToPath(new URL("../../build", import.meta.url));

await createVSIX({
  cwd: join(build, "vscode"),
  packagePath: join(build, "heaplight.vsix"),
  dependencies: false,
  allowMissingRepository: true,
});
