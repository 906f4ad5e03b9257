// The licences of the packages that a bundle holds, which must travel with it.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

import type { Metafile } from "esbuild";

/** For the packages that ship none. */
const ownCopies = new Map([["@viz-js/viz", new URL("viz.txt", import.meta.url)]]);

function notice(folder: string): string {
  const name = folder.split("node_modules/").at(-1) ?? folder;
  const shipped = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
  const licence = ownCopies.get(name) ?? (shipped && join(folder, shipped));
  if (!licence) throw new Error(`${name} is bundled but has no licence file.`);
  return `${name}\n\n${readFileSync(licence, "utf8").trim()}\n`;
}

/** `root` is the folder that the bundles' paths are relative to. */
export function thirdPartyNotices(root: string, ...bundles: Metafile[]): string {
  const folders = bundles
    .flatMap((bundle) => Object.keys(bundle.inputs))
    .flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);
  return [...new Set(folders)]
    .sort()
    .map((folder) => notice(join(root, folder)))
    .join(`\n${"-".repeat(80)}\n\n`);
}
