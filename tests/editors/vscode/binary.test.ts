import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { after, test } from "node:test";

import { findBinary, type Surroundings } from "../../../editors/vscode/src/binary.js";

const root = mkdtempSync(join(tmpdir(), "heaplight-binary-"));
after(() => rmSync(root, { recursive: true }));
mkdirSync(join(root, "bin"));
const program = join(root, "bin/heaplight");
writeFileSync(program, "", { mode: 0o755 });
writeFileSync(join(root, "notes.txt"), "");

function find(setting: string, changes: Partial<Surroundings> = {}): string {
  const workspaceFolders = [join(root, "other"), root];
  const folders = { home: root, workspaceFolders, extensionFolder: root };
  return findBinary(setting, { platform: "linux", path: "", ...folders, ...changes });
}

test("the setting may be absolute, under the home folder, or relative to any workspace folder", () => {
  for (const setting of [program, "~/bin/heaplight", "bin/heaplight", "${workspaceFolder}/bin/heaplight"]) {
    assert.equal(find(setting), program);
  }
});

test("without a setting, PATH's absolute folders are searched", () => {
  assert.equal(find("", { path: `${root}:${root}/bin` }), program);
  assert.throws(() => find("", { path: relative(".", join(root, "bin")) }), /not on PATH.*set "heaplight.path"/);
});

test("the extension's own copy comes after the setting and before PATH, and is made executable", () => {
  const surroundings = { extensionFolder: join(root, "extension"), path: join(root, "bin") };
  const bundled = join(root, "extension/daemon/bin/heaplight");
  mkdirSync(join(bundled, ".."), { recursive: true });
  writeFileSync(bundled, "", { mode: 0o644 });
  assert.equal(find("", surroundings), bundled);
  assert.equal(statSync(bundled).mode & 0o777, 0o755);
  assert.equal(find(program, surroundings), program);
  assert.equal(find("heaplight", surroundings), program);
});

test("a wrong setting is reported, not passed over for PATH", () => {
  const path = join(root, "bin");
  assert.throws(() => find("~/gone", { path }), /~\/gone was not found\. Set/);
  assert.throws(() => find("~/notes.txt", { path }), /is not an executable file/);
  assert.throws(() => find("~/bin", { path }), /is not an executable file/);
});

test("another platform is pointed to a remote workspace", () => {
  assert.throws(() => find(program, { platform: "darwin" }), /remote, container or WSL/);
});
