// `npm run build`: lays the extension out in build/vscode, as it is installed.

import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { build, type Metafile } from "esbuild";

const here = fileURLToPath(new URL(".", import.meta.url));
const root = join(here, "../..");
const output = join(root, "build/vscode");

/** The licences of the packages that the bundle holds, which must travel with it. */
function thirdPartyNotices(metafile: Metafile): string {
  const folders = Object.keys(metafile.inputs).flatMap(
    (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
  );
  return [...new Set(folders)]
    .sort()
    .map((folder) => {
      const licence = readdirSync(join(root, folder)).find((name) => /^licen[cs]e/i.test(name));
      if (!licence) throw new Error(`${folder} is bundled but has no licence file.`);
      const name = folder.split("node_modules/").at(-1) ?? folder;
      return `${name}\n\n${readFileSync(join(root, folder, licence), "utf8").trim()}\n`;
    })
    .join(`\n${"-".repeat(80)}\n\n`);
}

rmSync(output, { recursive: true, force: true });
mkdirSync(output, { recursive: true });

const shared = { absWorkingDir: root, bundle: true, minify: true, logLevel: "warning" } as const;
const { metafile } = await build({
  ...shared,
  entryPoints: [join(here, "src/extension.ts")],
  outfile: join(output, "extension.cjs"),
  platform: "node",
  target: "node20",
  external: ["vscode"],
  keepNames: true,
  metafile: true,
});
await build({
  ...shared,
  entryPoints: [join(here, "webview/main.ts"), join(here, "webview/style.css")],
  outdir: join(output, "webview"),
  target: "es2022",
});

for (const name of ["package.json", "README.md", "icon.png", "icon.svg"]) {
  copyFileSync(join(here, name), join(output, name));
}
copyFileSync(join(root, "LICENSE"), join(output, "LICENSE"));
writeFileSync(join(output, "ThirdPartyNotices.txt"), thirdPartyNotices(metafile));
// vsce warns unless it is told what to leave out, and this folder holds nothing else.
writeFileSync(join(output, ".vscodeignore"), "");
