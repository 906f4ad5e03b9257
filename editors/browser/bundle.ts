// Bundles the panel for a browser: the files that `heaplight view` serves, and the page that the export fills in.

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { build, type Metafile } from "esbuild";

import { thirdPartyNotices } from "./licences/notices.js";

const here = fileURLToPath(new URL(".", import.meta.url));
const root = join(here, "../..");

const read = (path: string) => readFileSync(join(here, path), "utf8");
const dataUrl = (svg: string) => `data:image/svg+xml;base64,${Buffer.from(svg).toString("base64")}`;
const hashSource = (text: string) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

async function bundle(entry: string): Promise<{ text: string; metafile: Metafile }> {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: [join(here, entry)],
    bundle: true,
    minify: true,
    target: "es2022",
    loader: { ".svg": "dataurl" },
    metafile: true,
    write: false,
    logLevel: "warning",
  });
  return { text: outputFiles.map((file) => file.text).join(""), metafile };
}

/** Leaves `{{replies}}` for the binary to fill. */
function exportPage(script: string, style: string, icon: string, licences: string): string {
  // esbuild escapes a closing tag, but HTML would still read on past the real one after these, or change them.
  if (/<!--[^]*<script|[\0\r]/i.test(script)) throw new Error("The panel's script cannot be put inside a page.");
  const slots: Record<string, string> = {
    policy:
      `default-src 'none'; script-src ${hashSource(script)} 'wasm-unsafe-eval'; style-src ${hashSource(style)}; ` +
      "img-src data:; base-uri 'none'; form-action 'none'",
    icon: dataUrl(icon),
    style,
    script,
    licences: licences.replaceAll("&", "&amp;").replaceAll("<", "&lt;"),
  };
  return read("offline/export.html").replace(/\{\{(\w+)\}\}/g, (slot, name: string) => slots[name] ?? slot);
}

/** `prefix` is the folder that holds the binary's `bin`. */
export async function bundleForBrowser(prefix: string): Promise<void> {
  const [served, offline, style] = await Promise.all([
    bundle("main.ts"),
    bundle("offline/main.ts"),
    bundle("style.css"),
  ]);
  const icon = read("../vscode/icon.svg");
  const notices = thirdPartyNotices(root, served.metafile, offline.metafile, style.metafile);
  const files = {
    "index.html": read("index.html"),
    "main.js": served.text,
    "style.css": style.text,
    "icon.svg": icon,
    "export.html": exportPage(offline.text, style.text, icon, `Heaplight\n\n${read("../../LICENSE")}\n${notices}`),
    "ThirdPartyNotices.txt": notices,
  };
  const folder = join(prefix, "share/heaplight/panel");
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
}
