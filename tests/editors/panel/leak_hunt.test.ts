// Snapshots, instances and retaining paths of a real Dart VM. Writes build/screenshots.

import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { pathToFileURL } from "node:url";

import { lineOf } from "../../e2e/projects.js";
import { eventually, expectText, textOf } from "../support/eventually.js";
import { needs, tools } from "../support/tools.js";
import { DaemonStage } from "./daemon_stage.js";
import { lobbyMain, lobbyProject, reachLobby, withLobby } from "./lobby.js";
import type { Stage } from "./stage.js";

const readout = (stage: Stage) => stage.root.locator(".timeline-readout");
const marks = (stage: Stage) => stage.timeline.locator(".timeline-mark");
const snapshots = (stage: Stage) => stage.root.getByRole("combobox", { name: "Snapshot" });
const classRow = (stage: Stage, name: string) =>
  stage.rows("Classes").filter({ has: stage.root.getByText(name, { exact: true }) });

async function press(stage: Stage, control: string, number: number): Promise<void> {
  await stage.button(control).click();
  await expectText(snapshots(stage).locator("option").first(), new RegExp(`^Latest: #${number} ${control} at`));
}

/** The marks move while the run goes on, and the pointer follows. */
async function expectMark(stage: Stage, control: string, reading: RegExp): Promise<void> {
  await eventually(async () => {
    const box = await stage.timeline.locator(`[data-control="${control}"]`).first().boundingBox();
    assert.ok(box);
    await stage.window.mouse.move(box.x - 1, box.y + box.height / 2);
    assert.match(await readout(stage).innerText({ timeout: 1000 }), reading);
  });
}

async function checkLiveChart(stage: Stage): Promise<void> {
  const curves = stage.menu("Curves");
  await expectText(curves.getByRole("button", { pressed: false, name: /RSS/ }), /RSS/);
  await expectMark(stage, "reset", /Accumulators reset at [\d.]+ m?s/);
  for (const curve of ["capacity", "used", "external"])
    await expectText(readout(stage), new RegExp(`${curve} [\\d.]+ [kM]?B`, "i"));
  await curves.getByRole("button", { name: /RSS/ }).click();
  await expectMark(stage, "snapshot", /RSS\s+[\d.]+ MB.*Snapshot taken at [\d.]+ m?s/s);
  await curves.getByRole("button", { name: /RSS/ }).click();

  const place = () => marks(stage).first().getAttribute("style");
  await stage.button("Pause").click();
  const revision = () => stage.runs[0]?.revision ?? 0;
  const [held, pausedAt] = [await place(), revision()];
  await eventually(() => assert.ok(revision() > pausedAt + 1));
  assert.equal(await place(), held);
  await stage.button("Resume").click();
  await eventually(async () => assert.notEqual(await place(), held));

  await stage.timeline.press("Home");
  await stage.timeline.press("Shift+End");
  await stage.button("Zoom to the Range").waitFor();
  await stage.timeline.press("Escape");
}

describe("a leak hunt in Dart", needs(tools.chromium, tools.dart, tools.heaplight), () => {
  const project = new DaemonStage(lobbyProject);
  const main = join(project.folder, lobbyMain);

  it("finds what holds the sessions, sees them go, and keeps the snapshots", async () => {
    const { daemon } = project;
    const stage = await project.open([]);
    const uri = pathToFileURL(main).href;
    const { programs = [] } = await daemon.request("heaplight/tests", { uri });
    const ended = daemon.request("heaplight.profileTest", { uri, name: programs[0]?.name });
    const lobby = await reachLobby(() => daemon.output);
    const sessions = classRow(stage, "Session");
    await lobby("admit", 20);
    await stage.showTab("Classes");
    await press(stage, "Reset", 1);
    await lobby("admit", 300);
    await press(stage, "Snapshot", 2);
    await stage.search.fill("Session");
    await expectText(sessions, / 320 [\d.]+ kB 300 [\d.]+ kB allocations$/);

    await sessions.dblclick();
    await expectText(stage.table("Instances"), /^Instances the first 100 of 320 #1 Session/);
    await stage.press("Enter");
    await expectText(stage.table("Fields"), /number int \d+ player Player$/);
    await expectText(stage.table("Retaining Path"), /sessions Lobby lobby\.dart:\d+ .*root /);
    await stage.search.fill("");
    await stage.button("Accum. objects").click();
    await stage.rows("Classes").nth(5).waitFor();
    await stage.screenshot("dart-classes");
    await stage.rows("Retaining Path").filter({ hasText: "sessions" }).locator(".source-link").click();
    await stage.expectOpened(`${main}:${lineOf(main, "final sessions")} reveal`);
    await stage.rows("Fields").filter({ hasText: "player" }).click();
    await expectText(stage.table("Fields"), /name String .?<b>player<\/b> \d+/);

    await stage.search.fill("Session");
    await lobby("keep", 5);
    await press(stage, "GC", 3);
    await expectText(sessions, / 5 \d+ B 300 [\d.]+ kB allocations$/);
    await expectText(stage.table("Instances"), /^Instances 5 in all/);
    await stage.button("Close the Instances").click();
    await stage.root.getByRole("combobox", { name: "Compare with" }).selectOption("2");
    await expectText(sessions, / 5 \d+ B −315 −[\d.]+ kB 300 /);
    await checkLiveChart(stage);
    await stage.screenshot("dart-comparison");

    await sessions.click();
    await stage.button("Allocations").click();
    await expectText(stage.chips, /^Type Session/);
    await stage.chooseMetric("alloc_objects");
    await stage.hoverBlock("Lobby.admit");
    await expectText(stage.hoverCard, /\b320\b/);
    await lobby("host", 13);
    const thread = stage.root.getByRole("combobox", { name: "Thread" });
    await thread.selectOption({ label: await textOf(thread.locator("option", { hasText: "guests" })) });
    await stage.showTab("Method List");
    await expectText(stage.rows("Method List").filter({ hasText: "Lobby.admit" }), / 13 /);
    await stage.showTab("Classes");
    await stage.root.getByText("Isolates that share a heap count under the first.").waitFor();
    await thread.selectOption("");
    await stage.window.setViewportSize({ width: 1200, height: 300 });
    await stage.screenshot("dart-low");

    await stage.button("Stop").click();
    const path = join(project.folder, "kept.run");
    cpSync((await ended).path ?? assert.fail("The run has no file."), path);
    const stored = await project.open([await daemon.request("heaplight/open", { path })]);
    await stored.showTab("Classes");
    await expectMark(stored, "collect", /Used\s+[\d.]+ MB.*collection forced at [\d.]+ m?s/is);
    await snapshots(stored).selectOption("2");
    await stored.search.fill("Session");
    await expectText(classRow(stored, "Session"), / 320 [\d.]+ kB 300 /);
    await classRow(stored, "Session").dblclick();
    await expectText(stored.region("Instances"), /Instances need the running program/);
    await stored.screenshot("dart-stored");

    await stored.showTab("Types");
    await stored.chooseMetric("inuse_objects");
    await stored.search.fill("_OneByteString");
    await stored.selectRow("Types", "_OneByteString");
    await stored.button("Focus").click();
    await stored.showTab("Flame Graph");
    await stored.chooseMetric("alloc_objects");
    await expectText(stored.placeholder, /^Unknown This class was not traced/);
    await stored.button("Show What Is in Use").click();
    await stored.placeholder.waitFor({ state: "hidden" });
  });

  it("attaches to a running app, traces another class, and leaves the app running", async () => {
    await withLobby(project.folder, async (lobby, url) => {
      await lobby("admit", 7);
      const stage = await project.open([await project.daemon.request("heaplight.attach", { url })]);
      await stage.expectTab("Classes");
      await stage.button("Take a Snapshot").click();
      await stage.search.fill("_HttpRequest");
      const requests = classRow(stage, "_HttpRequest");
      await expectText(requests, /net change$/);
      await requests.getByRole("checkbox").click();
      await requests.getByRole("checkbox", { checked: true }).waitFor();
      await expectText(requests, /allocations$/);
      await press(stage, "Reset", 3);
      for (let count = 0; count < 3; count++) await lobby("admit", 1);
      await press(stage, "GC", 4);
      await expectText(requests, / 3 \d+ B allocations$/);
      await stage.button("Stop").click();
      await stage.button("GC").waitFor({ state: "hidden" });
      assert.equal(await lobby("admit", 1), 11);
    });
  });
});
