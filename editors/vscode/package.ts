// `npm run package`: packs build/vscode into build/heaplight.vsix.

import { join } from "node:path";

import { createVSIX } from "@vscode/vsce";

const build = join(import.meta.dirname, "../../build");

await createVSIX({
  cwd: join(build, "vscode"),
  packagePath: join(build, "heaplight.vsix"),
  dependencies: false,
  allowMissingRepository: true,
});
