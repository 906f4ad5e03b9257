// `package.ts [FOLDER FILE PLATFORM]` packs a laid-out extension. By default that is build/vscode, which has no daemon
// inside and so suits any platform, into build/heaplight.vsix.

import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

import { createVSIX } from "@vscode/vsce";

const build = fileURLToPath(new URL("../../build", import.meta.url));
const [folder = join(build, "vscode"), file = join(build, "heaplight.vsix"), target] = process.argv.slice(2);

await createVSIX({
  cwd: resolve(folder),
  packagePath: resolve(file),
  target,
  dependencies: false,
  allowMissingRepository: true,
});
