// The manual, held to the tree and to the real command line.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { describe, it } from "node:test";

import { needs, repository, tools } from "../editors/support/tools.js";

const read = (path: string) => readFileSync(resolve(repository, path), "utf8");
const exists = (path: string) => existsSync(resolve(repository, path));
const found = (pattern: RegExp, text: string) => [...text.matchAll(pattern)].map(([whole, part]) => part ?? whole);

const entriesOf = (folder: string) => readdirSync(join(repository, folder), { withFileTypes: true });
const foldersIn = (folder: string) =>
  entriesOf(folder).flatMap((entry) => (entry.isDirectory() ? [`${folder}/${entry.name}/`] : []));

const manual = entriesOf("docs").flatMap(({ name }) => (name.endsWith(".md") ? [`docs/${name}`] : []));
const pages = ["README.md", ...manual, ...foldersIn("examples").map((folder) => `${folder}README.md`)];

/** `isRight` must hold for each match of `pattern` in the pages. */
function check(pattern: RegExp, isRight: (match: string, page: string) => boolean): void {
  const matches = pages.flatMap((page) => found(pattern, read(page)).map((match) => ({ page, match })));
  assert.ok(matches.length > 0);
  assertNone(matches.filter(({ page, match }) => !isRight(match, page)));
}

function assertNone(faults: unknown[]): void {
  assert.deepEqual(faults, []);
}

function anchorsOf(page: string): string[] {
  return found(/^#+ (.*)/gm, read(page)).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

describe("the manual", () => {
  it("links only to files and headings that exist", () => {
    check(/\]\((?!https?:)([^)]+)\)/g, (link, page) => {
      const [file, anchor] = link.split("#");
      const target = file ? join(dirname(page), file) : page;
      return exists(target) && (!anchor || anchorsOf(target).includes(anchor));
    });
  });

  it("names only source files that exist", () => {
    check(/`((?:daemon|editors|protocol|runners|scripts)\/[a-z\d_/.]*)`/g, exists);
  });

  it("has each page in its index", () => {
    const listed = found(/\]\(([^)]+)\)/g, read("docs/README.md")).map((name) => `docs/${name}`);
    assertNone(manual.filter((page) => page !== "docs/README.md" && !listed.includes(page)));
  });

  it("has each part of the product in its code map", () => {
    // A row gives the path of its first folder, and only the names of that one's neighbours.
    const mapped = found(/^\| (`[^|]*\/`) +\|/gm, read("docs/architecture.md")).flatMap((cell) => {
      const [first = "", ...neighbours] = found(/`(.*?)`/g, cell);
      return [first, ...neighbours.map((name) => join(dirname(first), name))];
    });
    assertNone(mapped.filter((folder) => !exists(folder)));
    const parts = ["daemon", "editors", "runners"].flatMap(foldersIn);
    assertNone(parts.filter((part) => !mapped.some((folder) => folder.startsWith(part))));
  });
});

describe("the manual's command lines", needs(tools.heaplight), () => {
  const help = (...command: string[]) =>
    execFileSync(tools.heaplight.path, [...command, "--help"], { encoding: "utf8" });
  const flagsIn = (text: string) => found(/(?<![\w-])--[a-z][\w-]*/g, text);
  const flagsOfCommands = () =>
    new Map(found(/^ {2}([a-z]+) {2,}[A-Z]/gm, help()).map((command) => [command, flagsIn(help(command))]));

  it("have only flags that their command takes", () => {
    const commands = flagsOfCommands();
    check(/(?:^|`|\$ )heaplight ([a-z][^`#\n]*)/gm, (line) => {
      const taken = commands.get(line.split(" ")[0] ?? "");
      return taken !== undefined && flagsIn(line.split(" -- ")[0] ?? "").every((flag) => taken.includes(flag));
    });
  });

  it("leave out no command and no flag", () => {
    const commands = flagsOfCommands();
    const synopses = found(/^heaplight (\w+)/gm, read("docs/command-line.md"));
    assertNone([...commands.keys()].filter((command) => !synopses.includes(command)));
    const named = flagsIn(manual.map(read).join("\n"));
    assertNone([...new Set([...commands.values()].flat())].filter((flag) => !named.includes(flag)));
  });
});
