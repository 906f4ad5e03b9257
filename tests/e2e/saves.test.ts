// Re-run on save under rough treatment: it must leave no process, no temporary file and no damaged history.
// The steps share one project, and each starts where the last one ended.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { after, before, describe, it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import type { RunInfo } from "../../protocol/generated/messages.js";
import { eventually } from "../editors/support/eventually.js";
import { needs, tools } from "../editors/support/tools.js";
import { copyBuiltExample, exampleTest, hotLine } from "./built_example.js";
import { PlainEditor } from "./plain_editor.js";
import { kill, processesWith } from "./processes.js";
import { lineOf } from "./projects.js";

describe("Re-run on save", needs(tools.cmake, tools.heaplight), () => {
  let scratch: string;
  let project: string;
  let editor: PlainEditor;
  let original: string;

  const environment = () => ({
    XDG_CACHE_HOME: join(scratch, "cache"),
    XDG_STATE_HOME: join(scratch, "state"),
    TMPDIR: join(scratch, "tmp"),
  });
  const processes = () => processesWith(`XDG_STATE_HOME=${join(scratch, "state")}`);
  const commands = () => processes().map(({ command }) => [basename(command[0] ?? ""), command[1]].join(" "));
  const hotHint = async () =>
    (await editor.hints(hotLine.file)).get(lineOf(join(project, hotLine.file), "summary = with_order(")) ?? "";

  function filesUnder(folder: string): string[] {
    return readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
      entry.isDirectory() ? filesUnder(join(folder, entry.name)) : [join(folder, entry.name)],
    );
  }

  async function settled(): Promise<string> {
    return eventually(async () => {
      const [test] = (await editor.call("heaplight/watched", undefined)).tests;
      assert.deepEqual([test?.activity, test?.error], [undefined, undefined]);
      return test?.run ?? assert.fail("The test has no run.");
    });
  }

  async function startEndlessBuild(): Promise<void> {
    await editor.save(hotLine.file, `#include "${join(scratch, "pipe")}"\n${original}`);
    await eventually(() => {
      assert.match(commands().join(), /cc1/);
    });
  }

  async function expectNothingLeft(running: string[]): Promise<void> {
    await eventually(() => {
      assert.deepEqual(commands(), running);
      assert.deepEqual(readdirSync(join(scratch, "tmp")), []);
    });
    const kept = [...filesUnder(join(scratch, "cache")), ...filesUnder(join(scratch, "state"))];
    assert.deepEqual(
      kept.filter((file) => /tmp|temp|part|^\./.test(basename(file))),
      [],
    );
    const runs = kept.filter((file) => file.endsWith(".run"));
    assert.ok(runs.length > 0 && runs.length < 20, `${String(runs.length)} runs are kept.`);
    for (const run of runs) {
      const report = execFileSync(tools.heaplight.path, ["report", run, "--json"], { encoding: "utf8" });
      assert.equal((JSON.parse(report) as { run: RunInfo }).run.result, "passed", run);
    }
  }

  before(async () => {
    scratch = realpathSync(mkdtempSync(join(tmpdir(), "heaplight-saves-")));
    mkdirSync(join(scratch, "tmp"));
    // A compiler that includes this waits until it is stopped.
    execFileSync("mkfifo", [join(scratch, "pipe")]);
    project = await copyBuiltExample(scratch);
    original = readFileSync(join(project, hotLine.file), "utf8");
    editor = await PlainEditor.start(project, environment());
    await editor.call("heaplight.watch", { uri: editor.uri(exampleTest.file), name: exampleTest.name });
    await settled();
  });

  after(() => {
    for (const { pid } of processes()) kill(pid);
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  });

  it("shows the last of fifty quick saves", async () => {
    // The pauses catch a run while it waits, starts its build, compiles and, on a quick machine, records.
    const pausesMs = [0, 5, 20, 45, 70, 110, 0, 160, 30, 400];
    for (let save = 1; save < 50; save++) {
      await editor.save(hotLine.file, `${"\n".repeat(save)}${original}`);
      await sleep(pausesMs[save % pausesMs.length]);
    }
    await editor.save(hotLine.file, original.replace(hotLine.copying, hotLine.moving));
    await eventually(async () => {
      assert.match(await hotHint(), /−\d+(\.\d)?%/);
    });
    await settled();
    assert.doesNotMatch(await hotHint(), /stale/);
    await expectNothingLeft(["heaplight serve"]);
  });

  it("cancels a build for a newer save", async () => {
    await startEndlessBuild();
    await editor.save(hotLine.file, original);
    await eventually(async () => {
      assert.match(await hotHint(), /MB/);
    });
    await settled();
    await expectNothingLeft(["heaplight serve"]);
  });

  it("ends a build when the editor is killed", async () => {
    await startEndlessBuild();
    await editor.vanish();
    await expectNothingLeft([]);
  });

  it("ends a build when the daemon is killed too", async () => {
    editor = await PlainEditor.start(project, environment());
    await startEndlessBuild();
    await editor.killDaemon();
    await expectNothingLeft([]);
  });

  it("goes on in the next editor, and compares with the history", async () => {
    editor = await PlainEditor.start(project, environment());
    await editor.save(hotLine.file, original.replace(hotLine.copying, hotLine.moving));
    await eventually(async () => {
      assert.match(await hotHint(), /−\d+(\.\d)?%/);
    });
    const { entries } = await editor.call("heaplight/history", { run: await settled() });
    assert.ok(entries.length >= 4);
    await editor.vanish();
    await expectNothingLeft([]);
  });
});
