// `npm run build`: lays the extension out in build/vscode, as it is installed, the browser's panel where
// build/bin/heaplight looks for it, and the JetBrains plugin's among its resources.

import { copyFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { build } from "esbuild";

import { bundleForBrowser } from "../browser/bundle.js";
import { thirdPartyNotices } from "../browser/licences/notices.js";
import { bundleForJetBrains } from "../jetbrains/page/bundle.js";

const here = fileURLToPath(new URL(".", import.meta.url));
const root = join(here, "../..");
const output = join(root, "build/vscode");

rmSync(output, { recursive: true, force: true });
mkdirSync(output, { recursive: true });

const shared = { absWorkingDir: root, bundle: true, minify: true, metafile: true, logLevel: "warning" } as const;
const extension = await build({
  ...shared,
  entryPoints: [join(here, "src/extension.ts")],
  outfile: join(output, "extension.cjs"),
  platform: "node",
  target: "node20",
  external: ["vscode"],
  keepNames: true,
});
const webview = await build({
  ...shared,
  entryPoints: [join(here, "webview/main.ts"), join(here, "webview/style.css")],
  outdir: join(output, "webview"),
  target: "es2022",
});

for (const name of ["package.json", "README.md", "icon.png", "icon.svg", "webview/index.html"]) {
  copyFileSync(join(here, name), join(output, name));
}
copyFileSync(join(root, "LICENSE"), join(output, "LICENSE"));
writeFileSync(join(output, "ThirdPartyNotices.txt"), thirdPartyNotices(root, extension.metafile, webview.metafile));
// vsce warns unless it is told what to leave out, and this folder holds nothing else.
writeFileSync(join(output, ".vscodeignore"), "");

await bundleForBrowser(join(root, "build"));
await bundleForJetBrains(join(root, "build/jetbrains/resources"));
