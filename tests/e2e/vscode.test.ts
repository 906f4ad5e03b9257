// The whole path in a real VS Code: gutter, daemon, build, agent, panel and back to the source.
// The steps share one workbench, and each starts where the last one ended.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import {
  copyFileSync,
  writeFileSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
} from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";

import type { Browser } from "playwright-core";

import { launchChromium } from "../editors/support/chromium.js";
import { eventually, expectText, patienceMs, textOf } from "../editors/support/eventually.js";
import type { PanelDriver } from "../editors/support/panel_driver.js";
import { needs, tools } from "../editors/support/tools.js";
import { CodeServer } from "./code_server.js";
import { kill } from "./processes.js";
import { lineOf, Projects } from "./projects.js";
import { screenshots, Workbench } from "./workbench.js";

const action = "Run with Memory Profiler";
/** Configuring and compiling on a busy machine takes longer than anything else. */
const buildPatience = { timeout: 5 * patienceMs };

describe("VS Code", needs(tools.chromium, tools.codeServer, tools.cmake, tools.heaplight, tools.vsix), () => {
  let scratch: string;
  let projects: Projects;
  let server: CodeServer;
  let browser: Browser | undefined;
  let workbench: Workbench;
  let panel: PanelDriver;
  let hasFailed = false;

  const exampleTest = () => lineOf(join(projects.orders, "tests/report_test.cpp"), "SummarizesADay");
  const hotLine = () => lineOf(join(projects.orders, "src/report.cpp"), "summary = with_order(");
  const serverFile = () => join(projects.server, "server_test.cpp");
  const serverLine = (text: string) => lineOf(serverFile(), text);
  const runPicker = () => panel.root.getByRole("combobox", { name: "Run", exact: true });
  const daemons = () => server.processes.filter(({ command }) => command.includes("serve"));

  function exampleRunFile(): string {
    const folder = join(scratch, "cache/heaplight/runs");
    const name = readdirSync(folder).find((each) => each.includes("SummarizesADay")) ?? assert.fail("No run file.");
    return join(folder, name);
  }

  function step(name: string, body: () => Promise<void>): void {
    it(name, async (context) => {
      if (hasFailed) {
        context.skip("An earlier step failed.");
        return;
      }
      try {
        await body();
      } catch (error) {
        hasFailed = true;
        await workbench.screenshot("failure");
        throw error;
      }
    });
  }

  async function expectRun(number: number, title: string, status: string): Promise<void> {
    if (number > 1) await expectText(runPicker().locator("option:checked"), new RegExp(`^Run ${number} `));
    await panel.status.filter({ hasNotText: "Preparing" }).waitFor(buildPatience);
    await expectText(panel.status, status);
    await expectText(panel.header.getByRole("heading"), title);
  }

  before(async () => {
    scratch = realpathSync(mkdtempSync(join(tmpdir(), "heaplight-e2e-")));
    rmSync(screenshots, { recursive: true, force: true });
    mkdirSync(screenshots, { recursive: true });
    projects = new Projects(scratch);
    server = new CodeServer(scratch);
    server.configure({ "heaplight.path": join(scratch, "missing"), "workbench.colorTheme": "Dark Modern" });
    const [address] = await Promise.all([server.start(), projects.configureServer()]);
    browser = await launchChromium();
    const page = await browser.newPage({ viewport: { width: 1560, height: 900 }, deviceScaleFactor: 2 });
    page.setDefaultTimeout(patienceMs);
    await page.goto(`${address}/?workspace=${encodeURIComponent(projects.workspaceFile)}`);
    workbench = new Workbench(page);
    panel = workbench.panel;
    await page.getByRole("treeitem", { name: "orders" }).first().waitFor();
  });

  after(async () => {
    await browser?.close();
    await server.stop();
    rmSync(scratch, { recursive: true, force: true });
  });

  step("says that the program is missing or wrong, and starts once the setting names it", async () => {
    await workbench.runCommand("View: Toggle Primary Side Bar Visibility");
    await workbench.openFile("report_test.cpp", exampleTest());
    await workbench.notification(/missing was not found\. Set "heaplight.path"/).waitFor();
    server.configure({ "heaplight.path": tools.cmake.path });
    await workbench.notification(/cmake did not start as Heaplight's daemon/).waitFor();
    await workbench.runCommand("Notifications: Clear All Notifications");
    server.configure({ "heaplight.path": tools.heaplight.path });
    await workbench.code.locator(".codelens-decoration", { hasText: action }).first().waitFor();
  });

  step("profiles a test from its gutter menu, and leaves the keyboard in the code", async () => {
    const entry = await workbench.openGutterMenu(exampleTest(), action);
    await workbench.screenshot("gutter-menu");
    await workbench.choose(entry);
    await expectRun(1, "OrderReport.SummarizesADay", "Passed");
    await expectText(panel.header, /report_test · RelWithDebInfo · private build/);
    await workbench.expectKeyboardInCode();
  });

  step("shows a block's figures on hover, and lands on its line at a click", async () => {
    const point = await panel.hoverBlock("orders::summarize");
    await expectText(
      panel.hoverCard,
      new RegExp(`^orders::summarize\\(.* report\\.cpp:${hotLine()} .* [89]\\d\\.\\d% of all`),
    );
    await panel.flame.focus();
    await workbench.screenshot("flame-graph");
    await workbench.page.mouse.click(point.x, point.y);
    await workbench.expectCursor("report.cpp", hotLine());
    await workbench.screenshot("source-line");
  });

  step("draws every view in every kind of theme", async () => {
    const themes = {
      light: "Light Modern",
      "high-contrast": "Default High Contrast",
      dark: "Dark Modern",
    };
    for (const [kind, theme] of Object.entries(themes)) {
      server.configure({ "workbench.colorTheme": theme });
      await panel.root.locator(`html[data-theme="${kind}"]`).waitFor();
      await panel.showTab("Call Tree");
      await panel.rows("Call Tree").filter({ hasText: "orders::summarize" }).locator(".function-name").click();
      await workbench.screenshot(`call-tree-${kind}`);
      await panel.showTab("Method List");
      await panel.rows("Back Traces").nth(1).waitFor();
      await workbench.screenshot(`method-list-${kind}`);
      await panel.showTab("Flame Graph");
      await panel.hoverBlock("orders::summarize");
      await panel.hoverCard.waitFor();
      await workbench.screenshot(`flame-graph-${kind}`);
    }
  });

  step("lays the graph out with WebAssembly, and opens a function's line", async () => {
    await panel.showTab("Graph");
    await panel.graph.getByRole("option", { name: /^orders::summarize,/ }).waitFor();
    await workbench.screenshot("graph");
    await workbench.openFile("report_test.cpp", exampleTest());
    await panel.button("Fit").click();
    await panel.graph.getByRole("option", { name: /^orders::summarize,/ }).dblclick();
    await workbench.expectCursor("report.cpp", hotLine());
  });

  step("narrows the views to a range of the timeline", async () => {
    const figures = async () => (await panel.selectedBlock.getAttribute("aria-label")) ?? "";
    await panel.findBlock("TestBody");
    const whole = await figures();
    const box = (await panel.timeline.boundingBox()) ?? assert.fail("No timeline.");
    const { mouse } = workbench.page;
    await mouse.move(box.x + 0.3 * box.width, box.y + box.height / 2);
    await mouse.down();
    await mouse.move(box.x + 0.7 * box.width, box.y + box.height / 2, { steps: 4 });
    await mouse.up();
    await expectText(panel.chips, /\d/);
    await eventually(async () => assert.notEqual(await figures(), whole));
    await workbench.screenshot("time-range");
    await panel.timeline.press("Escape");
    await eventually(async () => assert.equal(await figures(), whole));
  });

  step("finds the leak among the bytes in use, by keyboard", async () => {
    const { keyboard } = workbench.page;
    await panel.chooseMetric("inuse_space");
    await panel.search.fill("parse_order");
    await keyboard.press("Enter");
    await panel.expectSelectedBlock(/parse_order, .* 100% of all/);
    await keyboard.press("Space");
    await panel.button("Reset Zoom").waitFor();
    await workbench.screenshot("leak");
    await keyboard.press("Enter");
    await workbench.expectCursor("order_log.cpp", lineOf(join(projects.orders, "src/order_log.cpp"), "char* copy"));
    await workbench.expectKeyboardInCode();
    await panel.search.fill("");
    await panel.chooseMetric("alloc_space");
  });

  step("leaves another controller's plain Run alone, and is in its icon's menu", async () => {
    await workbench.openFile("report_test.cpp", exampleTest());
    await workbench.runCommand("Other Controller: Find Tests");
    await expectText(workbench.statusBar, /Other is ready/);
    // The icon learns of the other test a moment after the workbench does. No click, then or later, may profile.
    await eventually(async () => {
      await (await workbench.gutterIcon(exampleTest())).click();
      await workbench.statusBar.getByText("Other ran one test").waitFor({ timeout: 2000 });
    });
    await workbench.runCommand("Test: Run All Tests");
    await expectText(workbench.statusBar, /Other ran all tests/);
    await eventually(async () => assert.equal(await workbench.sharedGutterIcons.count(), 0));
    // A different test, so that a profile that either Run had started would show in the numbering.
    const line = lineOf(join(projects.orders, "tests/report_test.cpp"), "AddsUpACustomersOrders");
    const entry = await workbench.openGutterMenu(line, action);
    await workbench.screenshot("gutter-menu-shared");
    await workbench.choose(entry);
    await expectRun(2, "OrderReport.AddsUpACustomersOrders", "Passed");
    await workbench.runCommand("Other Controller: Forget Tests");
  });

  step("profiles at a click on its own icon in a second root, asking which build to use", async () => {
    await workbench.openFile("server_test.cpp", serverLine("HandlesRequests"));
    await (await workbench.gutterIcon(serverLine("HandlesRequests"))).click();
    await expectText(panel.placeholder, /Getting the test ready/);
    await workbench.screenshot("which-build");
    await workbench.pick("build-debug");
    await expectRun(3, "Server.HandlesRequests", "Passed");
    await expectText(panel.header, /server_test · Debug · build-debug/);
    await panel.hoverBlock("handle_request");
    await expectText(
      panel.hoverCard,
      new RegExp(
        `server_test\\.cpp:${serverLine("malloc(1000)")} .* Total 150 150 kB 150,000 B ` +
          "Self 150 150 kB 150,000 B 75.0% of parent 75.0% of all",
      ),
    );
  });

  step("filters the call tree, and opens a row's line", async () => {
    await panel.showTab("Call Tree");
    await panel.search.fill("keep_session");
    const row = panel.rows("Call Tree").last();
    await expectText(row, /keep_session server_test.cpp:\d+ 25.0% 50.0 kB 50.0 kB$/);
    await row.getByRole("link").click();
    await workbench.expectCursor("server_test.cpp", serverLine("void keep_session"));
    await panel.search.fill("");
  });

  step("ranks the methods, with back traces and merged callees", async () => {
    await panel.showTab("Method List");
    await expectText(panel.rows("Method List").first(), /handle_request .* 150 150 150 kB 150 kB$/);
    await panel.rows("Method List").first().locator(".function-name").click();
    await expectText(panel.rows("Back Traces").nth(1), /TestBody/);
    await panel.rows("Back Traces").nth(1).locator(".function-name").dblclick();
    await workbench.expectCursor("server_test.cpp", serverLine("count < 150"));
    await panel.table("Method List").getByRole("button", { name: "Total bytes" }).click();
    await expectText(panel.rows("Method List").last(), /keep_session/);
    await panel.rows("Method List").filter({ hasText: "TestBody" }).locator(".function-name").click();
    await panel.showTab("Merged Callees");
    await expectText(
      panel.table("Merged Callees"),
      /TestBody .* 100% .*handle_request .* 75.0% .*keep_session .* 25.0%/,
    );
    await workbench.screenshot("merged-callees");
    await panel.showTab("Flame Graph");
  });

  step("grows the flame of a run from the code lens, until it is stopped", async () => {
    await workbench.code.locator(".codelens-decoration a", { hasText: action }).last().click();
    await expectRun(4, "Server.ServesForever", "Running");
    await panel.findBlock("handle_request");
    const before = await panel.selectedBlock.getAttribute("aria-label");
    await eventually(async () => assert.notEqual(await panel.selectedBlock.getAttribute("aria-label"), before));
    await workbench.screenshot("running");
    await panel.button("Stop").click();
    await expectText(panel.status, "Stopped");
    await panel.expectSelectedBlock(/handle_request/);
    await workbench.runCommand("Heaplight: Show Build and Test Output");
    await expectText(workbench.output, /listening for requests/);
    await workbench.runCommand("View: Toggle Panel Visibility");
  });

  step("runs again with another build, and is cancelled from the status bar", async () => {
    await panel.button(/build-debug/).click();
    await workbench.pick("build-fast");
    await expectRun(5, "Server.ServesForever", "Running");
    await expectText(panel.header, /RelWithDebInfo · build-fast/);
    await panel.findBlock("handle_request");
    await workbench.cancelProgress("Server.ServesForever");
    await expectText(panel.status, "Stopped");
  });

  step("explains a source file that is gone", async () => {
    renameSync(serverFile(), `${serverFile()}.away`);
    await panel.button(/^Open server_test/).click();
    await workbench.notification(/There is no file .*server_test\.cpp/).waitFor();
    renameSync(`${serverFile()}.away`, serverFile());
    await workbench.runCommand("Notifications: Clear All Notifications");
  });

  step("restarts a daemon that crashed, and reopens the run from its file", async () => {
    const total = await textOf(panel.total("Allocated objects"));
    const [daemon] = daemons();
    assert.ok(daemon);
    kill(daemon.pid);
    await runPicker().waitFor({ state: "hidden" });
    await expectText(panel.total("Allocated objects"), total);
    await panel.findBlock("handle_request");
  });

  step("opens a run file in a panel that was closed, and explains a file that is no run", async () => {
    await workbench.page.getByRole("tab", { name: "Memory Profile" }).click({ button: "middle" });
    await workbench.page.locator("iframe.webview").waitFor({ state: "detached" });
    await workbench.runCommand("Heaplight: Open a Profile…");
    await workbench.chooseFile(exampleRunFile());
    await expectRun(2, "OrderReport.SummarizesADay", "Passed");
    await panel.findBlock("orders::summarize");
    await workbench.runCommand("Heaplight: Open a Profile…");
    await workbench.chooseFile(join(projects.orders, "README.md"));
    await workbench.notification(/README\.md/).waitFor();
    await workbench.runCommand("Notifications: Clear All Notifications");
  });

  step("offers the workspace's tests when the cursor is in none", async () => {
    await workbench.openFile("catalog.cpp", 1);
    await workbench.runCommand(`Heaplight: ${action}`);
    await workbench.pick("OrderLog.MayBeEmpty");
    await expectRun(3, "OrderLog.MayBeEmpty", "Passed");
    await workbench.screenshot("empty");
  });

  step("samples, and starts paused, as the settings say", async () => {
    // The theme shows when the workbench has read them.
    server.configure({
      "heaplight.sampleBytes": 4096,
      "heaplight.startPaused": true,
      "workbench.colorTheme": "Light Modern",
    });
    await panel.root.locator('html[data-theme="light"]').waitFor();
    await workbench.openFile("server_test.cpp", serverLine("ServesForever"));
    await workbench.runCommand(`Heaplight: ${action}`);
    await panel.button("Start Collection").click(buildPatience);
    await expectText(panel.total("Allocated objects"), /^≈ [1-9]/);
    await panel.button("Stop").click();
    await expectText(panel.status, "Stopped");
  });

  step("saves before a run from the palette, and shows a compile error", async () => {
    await workbench.openFile("server_test.cpp", serverLine("count < 150"));
    await workbench.page.keyboard.type("oops;");
    await workbench.runCommand(`Heaplight: ${action}`);
    await expectRun(5, "Server.HandlesRequests", "Not profiled");
    assert.match(readFileSync(serverFile(), "utf8"), /oops;/);
    await expectText(panel.placeholder, /oops/);
    await expectText(workbench.output, /error.*oops/);
    await workbench.screenshot("compile-error");
  });

  step("opens a profile from a URL", async () => {
    const source = createServer((_, response) => response.end("main;download 7\n")).listen(0, "127.0.0.1");
    await once(source, "listening");
    source.unref();
    await workbench.runCommand("View: Toggle Panel Visibility");
    await workbench.runCommand("Heaplight: Open a Profile from a URL");
    await workbench.answer(`http://127.0.0.1:${(source.address() as AddressInfo).port}/debug/pprof/heap`);
    await expectText(runPicker().locator("option:checked"), /^Run 6 /);
    await panel.findBlock("download");
  });

  step("opens a pprof file in a tab of its own, and follows the file", async () => {
    const path = join(projects.orders, "orders.pb.gz");
    execFileSync(tools.heaplight.path, ["export", exampleRunFile(), "--format", "pprof", "-o", path]);
    await workbench.runCommand("View: Close All Editors");
    await workbench.runCommand("View: Show Explorer");
    await workbench.explorerEntry("orders.pb.gz").dblclick();
    await panel.expectTab("Summary");
    await panel.findBlock("orders::summarize");
    await workbench.screenshot("pprof");
    writeFileSync(path, "main;rewritten 7\n");
    await expectText(panel.header, /orders\.pb\.gz.* 7\b/);
    await panel.findBlock("rewritten");
  });

  step("leaves a .run file to its editor, and offers it in the explorer's menu", async () => {
    writeFileSync(join(projects.orders, "installer.run"), "#!/bin/sh\n");
    copyFileSync(exampleRunFile(), join(projects.orders, "day.run"));
    await workbench.runCommand("View: Close All Editors");
    await workbench.explorerEntry("installer.run").click();
    await workbench.expectCursor("installer.run", 1);
    await workbench.explorerEntry("day.run").click({ button: "right" });
    await workbench.choose(await workbench.menuItem("Open in Heaplight"));
    await expectText(panel.header.getByRole("heading"), "OrderReport.SummarizesADay");
    await workbench.runCommand("Heaplight: Restart the Daemon");
    await panel.findBlock("orders::summarize");
  });

  step("ends the daemon with the window", async () => {
    await workbench.page.goto("about:blank");
    await eventually(() => assert.deepEqual(daemons(), []));
  });
});
