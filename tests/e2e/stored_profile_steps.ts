// The steps of vscode.test.ts that open profiles from elsewhere. They share its workbench, since one is slow to start.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, readdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";

import { expectText } from "../editors/support/eventually.js";
import { tools } from "../editors/support/tools.js";
import { runPicker, type Step } from "./session.js";

export function exampleRunFile(scratch: string): string {
  const folder = join(scratch, "cache/heaplight/runs");
  const name = readdirSync(folder).find((each) => each.includes("SummarizesADay")) ?? assert.fail("No run file.");
  return join(folder, name);
}

export function storedProfileSteps(step: Step): void {
  step("opens a profile from a URL", async ({ workbench, panel }) => {
    const source = createServer((_, response) => response.end("main;download 7\n")).listen(0, "127.0.0.1");
    await once(source, "listening");
    source.unref();
    await workbench.runCommand("View: Toggle Panel Visibility");
    await workbench.runCommand("Heaplight: Open a Profile from a URL");
    await workbench.answer(`http://127.0.0.1:${(source.address() as AddressInfo).port}/debug/pprof/heap`);
    await expectText(runPicker(panel).locator("option:checked"), /^Run 6 /);
    await panel.findBlock("download");
  });

  step(
    "opens a pprof file in a tab of its own, and follows the file",
    async ({ workbench, panel, projects, scratch }) => {
      const path = join(projects.orders, "orders.pb.gz");
      execFileSync(tools.heaplight.path, ["export", exampleRunFile(scratch), "--format", "pprof", "-o", path]);
      await workbench.runCommand("View: Close All Editors");
      await workbench.runCommand("View: Show Explorer");
      await workbench.explorerEntry("orders.pb.gz").dblclick();
      await panel.expectTab("Summary");
      await panel.findBlock("orders::summarize");
      await workbench.screenshot("pprof");
      writeFileSync(path, "main;rewritten 7\n");
      await expectText(panel.header, /orders\.pb\.gz.* 7\b/);
      await panel.findBlock("rewritten");
    },
  );

  step(
    "leaves a .run file to its editor, and offers it in the explorer's menu",
    async ({ workbench, panel, projects, scratch }) => {
      writeFileSync(join(projects.orders, "installer.run"), "#!/bin/sh\n");
      copyFileSync(exampleRunFile(scratch), join(projects.orders, "day.run"));
      await workbench.runCommand("View: Close All Editors");
      await workbench.explorerEntry("installer.run").click();
      await workbench.expectCursor("installer.run", 1);
      await workbench.explorerEntry("day.run").click({ button: "right" });
      await workbench.choose(await workbench.menuItem("Open in Heaplight"));
      await expectText(panel.header.getByRole("heading"), "OrderReport.SummarizesADay");
      await workbench.runCommand("Heaplight: Restart the Daemon");
      await panel.findBlock("orders::summarize");
    },
  );
}
