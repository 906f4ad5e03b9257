// Bundles the files that the plugin's PanelServer loads from its class path.

import { copyFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { build } from "esbuild";

import { thirdPartyNotices } from "../../browser/licences/notices.js";

const here = fileURLToPath(new URL(".", import.meta.url));
const root = join(here, "../../..");

/** `resources` is the folder that goes on the class path. */
export async function bundleForJetBrains(resources: string): Promise<void> {
  const folder = join(resources, "panel");
  rmSync(folder, { recursive: true, force: true });
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: [join(here, "main.ts"), join(here, "style.css")],
    outdir: folder,
    bundle: true,
    minify: true,
    target: "es2022",
    metafile: true,
    logLevel: "warning",
  });
  copyFileSync(join(here, "index.html"), join(folder, "index.html"));
  copyFileSync(join(here, "../../vscode/icon.svg"), join(folder, "icon.svg"));
  writeFileSync(join(folder, "ThirdPartyNotices.txt"), thirdPartyNotices(root, metafile));
}
