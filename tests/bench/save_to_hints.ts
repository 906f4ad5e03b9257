// Times a save of the example's hot line until its new hint arrives, beside building and running the test by hand.
import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { cmake, copyBuiltExample, exampleTest, hotLine } from "../e2e/built_example";
import { PlainEditor } from "../e2e/plain_editor";
import { lineOf } from "../e2e/projects";
import { median, printTable, wallSeconds } from "./measure";

const rounds = 7;

/** Ninja's own account of its last build: when the last step ended, counted from its start. */
function lastBuildMs(project: string): number {
  const steps = readFileSync(join(project, "build/.ninja_log"), "utf8").trimEnd().split("\n");
  return Number(steps.at(-1)?.split("\t")[1]);
}

async function lastRunMs(editor: PlainEditor): Promise<number> {
  const [watched] = (await editor.call("heaplight/watched", undefined)).tests;
  const { runs } = await editor.call("heaplight/runs", undefined);
  return runs.find(({ run }) => run === watched?.run)?.duration_ms ?? NaN;
}

async function untilNewHint(editor: PlainEditor, text: string, line: number): Promise<number> {
  const before = (await editor.hints(hotLine.file)).get(line);
  const start = performance.now();
  let change = editor.hintsChange();
  await editor.save(hotLine.file, text);
  for (;;) {
    await change;
    change = editor.hintsChange();
    const hint = (await editor.hints(hotLine.file)).get(line);
    if (hint !== undefined && hint !== before && !hint.includes("stale")) return performance.now() - start;
  }
}

async function measure(scratch: string): Promise<void> {
  const project = await copyBuiltExample(scratch);
  const editor = await PlainEditor.start(project, { XDG_CACHE_HOME: scratch, XDG_STATE_HOME: scratch });
  const first = editor.hintsChange();
  await editor.call("heaplight.watch", { uri: editor.uri(exampleTest.file), name: exampleTest.name });
  await first;
  const copying = editor.read(hotLine.file);
  const line = lineOf(join(project, hotLine.file), hotLine.copying);
  const edits = { "Fixing the hot line": copying.replace(hotLine.copying, hotLine.moving), "Undoing that": copying };
  const times = new Map(Object.keys(edits).map((edit) => [edit, [] as number[][]]));

  for (let round = 0; round < rounds; round++) {
    for (const [edit, text] of Object.entries(edits)) {
      const start = performance.now();
      writeFileSync(join(project, hotLine.file), text);
      await cmake("--build", join(project, "build"));
      const test = 1000 * wallSeconds([join(project, "build/report_test"), `--gtest_filter=${exampleTest.name}`]);
      const byHand = performance.now() - start;

      const whole = await untilNewHint(editor, text, line);
      const build = lastBuildMs(project);
      const recording = (await lastRunMs(editor)) - test;
      times.get(edit)?.push([byHand, whole, build, test, whole - build - test, recording]);
      // The daemon still has to find out what the test is built from, which would slow the next build.
      await sleep(500);
    }
  }
  await editor.vanish();

  console.log(`Medians of ${String(rounds)} saves, in turns with the same edit built and tested by hand.\n`);
  const titles = ["by hand", "save to hint", "build", "test", "Heaplight's share", "of it, in the test"];
  const medians = (rows: number[][]) =>
    titles.map((_, at) => `${median(rows.map((row) => row[at] ?? NaN)).toFixed(0)} ms`);
  printTable([["Re-run on save", ...titles], ...[...times].map(([edit, rows]) => [edit, ...medians(rows)])]);
}

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "heaplight-bench-")));
try {
  await measure(scratch);
} finally {
  rmSync(scratch, { recursive: true });
}
