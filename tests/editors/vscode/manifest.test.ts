import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { repository } from "../support/tools.js";

interface Manifest {
  activationEvents: string[];
  capabilities: { untrustedWorkspaces: { supported: unknown } };
  contributes: { commands: { command: string }[] };
}

const read = (path: string): unknown => JSON.parse(readFileSync(join(repository, path), "utf8"));
const manifest = read("editors/vscode/package.json") as Manifest;

test("the extension starts for any language, so that a new runner needs no change in it", () => {
  assert.ok(manifest.activationEvents.includes("onLanguage"));
});

test("no command has the name of one of the daemon's, which would keep the client from starting", () => {
  const { commands } = read("protocol/schema.json") as { commands: object };
  const clashes = manifest.contributes.commands.filter(({ command }) => command in commands);
  assert.deepEqual(clashes, []);
});

test("the extension is off in a workspace that is not trusted", () => {
  assert.equal(manifest.capabilities.untrustedWorkspaces.supported, false);
});
