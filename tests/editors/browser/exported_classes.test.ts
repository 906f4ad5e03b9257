// A leak hunt in a real Dart VM, as the reader of its exported file meets it.

import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { pathToFileURL } from "node:url";

import { offlineHost } from "../../../editors/browser/offline/host.js";
import type { ClassesParams } from "../../../protocol/generated/messages.js";
import { lobbyMain, lobbyProject, reachLobby } from "../panel/lobby.js";
import { launchChromium } from "../support/chromium.js";
import { type DaemonClient, startDaemon } from "../support/daemon_client.js";
import { eventually, expectText, patienceMs } from "../support/eventually.js";
import { PanelDriver } from "../support/panel_driver.js";
import { needs, repository, tools } from "../support/tools.js";
import { hostOf, repliesIn } from "./exported.js";
import { Installation } from "./installation.js";

/** Its snapshots have 20, 320, 5 and 5 sessions. */
async function recordLeakHunt(daemon: DaemonClient, main: string) {
  let run = "";
  daemon.onRunUpdated = (info) => (run = info.run);
  const ended = daemon.request("heaplight.profileTest", { uri: pathToFileURL(main).href, name: "main" });
  const lobby = await reachLobby(() => daemon.output);
  const press = async (control: string, number: number) => {
    await eventually(() => daemon.request("heaplight/control", { run, control }));
    await eventually(async () => assert.equal((await daemon.request("heaplight/classes", { run })).snapshot, number));
  };
  await lobby("admit", 20);
  await press("reset", 1);
  await lobby("admit", 300);
  await press("snapshot", 2);
  await lobby("keep", 5);
  await press("collect", 3);
  await daemon.request("heaplight/stop", { run });
  return ended;
}

describe("the classes in an exported file", needs(tools.chromium, tools.dart, tools.heaplight), () => {
  let installed: Installation;
  let daemon: DaemonClient;
  let run: string;
  let file: string;

  before(async () => {
    installed = await Installation.withPanel();
    cpSync(lobbyProject, installed.folder, { recursive: true });
    daemon = await startDaemon(installed.folder);
    const ended = await recordLeakHunt(daemon, join(installed.folder, lobbyMain));
    run = ended.run;
    file = await installed.exportHtml(ended.path ?? assert.fail("The run has no file."));
  });

  after(async () => {
    await daemon.stop();
    await installed.remove();
  });

  it("are the daemon's for each snapshot, comparison, order and filter", async () => {
    const offline = await hostOf(file);
    const questions: Omit<ClassesParams, "run">[] = [
      {},
      { snapshot: 1, sort: "name" },
      { snapshot: 2, sort: "name", ascending: false, offset: 3, limit: 20 },
      { snapshot: 2, sort: "accumulated_bytes", query: { filter: "SESS" } },
      { snapshot: 3, against: 2, sort: "count_change", ascending: true },
      { snapshot: 1, against: 4, sort: "bytes_change" },
    ];
    for (const question of questions) {
      const params = { run, ...question };
      const expected = await daemon.request("heaplight/classes", params);
      assert.deepEqual(await offline.request("heaplight/classes", params), expected, JSON.stringify(question));
    }
  });

  it("come with a note if earlier snapshots were left out", async () => {
    const replies = await repliesIn(file);
    const noteOn = async (kept: number) => {
      const host = offlineHost({ ...replies, classes: replies.classes?.slice(-kept) });
      return (await host.request("heaplight/runs", undefined)).runs[0]?.notes.at(-1)?.next_step ?? "";
    };
    assert.doesNotMatch(await noteOn(4), /snapshots/);
    assert.match(await noteOn(3), /all but the last 3 of 4 snapshots/);
  });

  it("can be compared in a browser, and lead to where a class was allocated", async (test) => {
    const browser = await launchChromium();
    test.after(() => browser.close());
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    page.setDefaultTimeout(patienceMs);
    await page.goto(pathToFileURL(file).href);
    const panel = new PanelDriver(page, page);
    const sessions = panel.rows("Classes").filter({ has: page.getByText("Session", { exact: true }) });

    await panel.showTab("Classes");
    await page.getByRole("combobox", { name: "Snapshot" }).selectOption("2");
    await page.getByRole("combobox", { name: "Compare with" }).selectOption("1");
    await expectText(sessions, / 320 [\d.]+ kB \+300 \+[\d.]+ kB 300 [\d.]+ kB allocations$/);
    await sessions.click();
    assert.equal(await panel.button("Instances").isVisible(), false);
    await page.screenshot({ path: join(repository, "build/screenshots/browser/exported-classes.png") });

    await panel.button("Allocations").click();
    await panel.expectTab("Types");
    await expectText(panel.table("Back Traces"), /Lobby\.admit/);
  });
});
