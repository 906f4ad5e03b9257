// The programs that tests need. Without one a test is skipped and says why, except in CI, where it fails.

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

import manifest from "../../../editors/vscode/package.json";

export const repository = fileURLToPath(new URL("../../..", import.meta.url));

export interface Tool {
  /** Empty if it is missing. */
  path: string;
  whenMissing: string;
}

function onPath(...names: string[]): Tool {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  const path = names.flatMap((name) => folders.map((folder) => resolve(folder, name))).find(existsSync);
  return { path: path ?? "", whenMissing: `${names.join(" or ")} is not on PATH` };
}

function installed(path: string): Tool {
  return { path: existsSync(path) ? path : "", whenMissing: `${path} is not installed` };
}

function built(path: string): Tool {
  return { path: existsSync(path) ? path : "", whenMissing: `${path} is not built` };
}

const release = `heaplight-${manifest.version}-linux-${process.arch}`;
const debianRelease = `heaplight_${manifest.version}_${process.arch.replace("x64", "amd64")}`;

export const tools = {
  chromium: onPath("chromium", "chromium-browser", "google-chrome"),
  codeServer: onPath("code-server"),
  cmake: onPath("cmake"),
  go: onPath("go"),
  dart: onPath("dart"),
  java: onPath("java"),
  javac: onPath("javac"),
  gson: installed("/usr/share/java/gson.jar"),
  dotnet: onPath("dotnet"),
  dpkgDeb: onPath("dpkg-deb"),
  fish: onPath("fish"),
  zsh: onPath("zsh"),
  script: onPath("script"),
  objdump: onPath("objdump"),
  neovim: onPath("nvim"),
  heaplight: built(resolve(process.env.HEAPLIGHT_BINARY ?? join(repository, "build/bin/heaplight"))),
  vsix: built(join(repository, `dist/${release}.vsix`)),
  tarball: built(join(repository, `dist/${release}.tar.gz`)),
  deb: built(join(repository, `dist/${debianRelease}.deb`)),
};

/** For a process whose cache folder is moved. Go would compile its standard library again there. */
export function goBuildCache(): { GOCACHE?: string } {
  return tools.go.path ? { GOCACHE: execFileSync(tools.go.path, ["env", "GOCACHE"], { encoding: "utf8" }).trim() } : {};
}

/** Options for `describe`. */
export function needs(...needed: Tool[]): { skip: string | false } {
  const missing = needed.filter((tool) => !tool.path).map((tool) => tool.whenMissing);
  if (missing.length === 0) return { skip: false };
  const reason = missing.join("; ");
  if (process.env.CI === "true") throw new Error(`${reason}, and CI skips no tests.`);
  console.warn(`SKIPPED: ${reason}.`);
  return { skip: reason };
}
