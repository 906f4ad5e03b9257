// Dart in the same workbench, with a copy of the panel's lobby.

import assert from "node:assert/strict";
import { join } from "node:path";

import { lobbyMain, withLobby } from "../editors/panel/lobby.js";
import { expectText } from "../editors/support/eventually.js";
import { lineOf } from "./projects.js";
import type { Step } from "./session.js";

export function dartSteps(step: Step): void {
  step("starts a Dart program from the gutter of its main", async ({ workbench, panel, projects }) => {
    const line = lineOf(join(projects.lobby, lobbyMain), "main()");
    await workbench.openFile("lobby.dart", line);
    await workbench.choose(await workbench.openGutterMenu(line, "Run with Memory Profiler"));
    await panel.button("GC").waitFor();
    await panel.button("Stop").click();
    await expectText(panel.status, "Stopped");
  });

  step(
    "attaches to a Dart app, and jumps to the class that holds an object",
    async ({ workbench, panel, projects }) => {
      await withLobby(projects.lobby, async (lobby, url) => {
        await lobby("admit", 7);
        await workbench.runCommand("Heaplight: Attach to a Running Dart or Flutter App");
        await workbench.answer(url);
        await panel.button("Take a Snapshot").click();
        await panel.search.fill("Session");
        await panel.table("Classes").getByText("Session", { exact: true }).dblclick();
        await panel.rows("Instances").first().click();
        await panel.rows("Retaining Path").filter({ hasText: "sessions" }).locator(".source-link").click();
        await workbench.expectCursor("lobby.dart", lineOf(join(projects.lobby, lobbyMain), "final sessions"));
        await workbench.screenshot("dart-instance");
        await panel.button("Stop").click();
        await panel.button("GC").waitFor({ state: "hidden" });
        assert.equal(await lobby("admit", 1), 8);
      });
    },
  );
}
