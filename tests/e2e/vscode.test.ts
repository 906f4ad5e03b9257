// The whole path in a real VS Code: gutter, daemon, build, agent, panel and back to the source.

import assert from "node:assert/strict";
import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { describe } from "node:test";

import { eventually, expectText, textOf } from "../editors/support/eventually.js";
import { tools } from "../editors/support/tools.js";
import { kill } from "./processes.js";
import { lineOf } from "./projects.js";
import { buildPatience, expectRun, needsVsCode, runPicker, useVsCode } from "./session.js";
import { exampleRunFile, storedProfileSteps } from "./stored_profile_steps.js";

const action = "Run with Memory Profiler";

describe("VS Code", needsVsCode, () => {
  const step = useVsCode({
    name: "vscode",
    settings: { "heaplight.path": "missing" },
    prepare: (projects) => projects.configureServer(),
  });

  step(
    "says that the program is missing or wrong, and starts once the setting names it",
    async ({ workbench, projects, server }) => {
      await workbench.runCommand("View: Toggle Primary Side Bar Visibility");
      await workbench.openFile("report_test.cpp", projects.exampleTest);
      await workbench.notification(/missing was not found\. Set "heaplight.path"/).waitFor();
      server.configure({ "heaplight.path": tools.cmake.path });
      await workbench.notification(/cmake did not start as Heaplight's daemon/).waitFor();
      await workbench.runCommand("Notifications: Clear All Notifications");
      server.configure({ "heaplight.path": tools.heaplight.path });
      await workbench.code.locator(".codelens-decoration", { hasText: action }).first().waitFor();
    },
  );

  step(
    "profiles a test from its gutter menu, and leaves the keyboard in the code",
    async ({ workbench, panel, projects }) => {
      const entry = await workbench.openGutterMenu(projects.exampleTest, action);
      await workbench.screenshot("gutter-menu");
      await workbench.choose(entry);
      await expectRun(panel, 1, "OrderReport.SummarizesADay", "Passed");
      await expectText(panel.header, /report_test · RelWithDebInfo · private build/);
      await workbench.expectKeyboardInCode();
    },
  );

  step("shows a block's figures on hover, and lands on its line at a click", async ({ workbench, panel, projects }) => {
    const point = await panel.hoverBlock("orders::summarize");
    await expectText(
      panel.hoverCard,
      new RegExp(`^orders::summarize\\(.* report\\.cpp:${projects.hotLine} .* [89]\\d\\.\\d% of all`),
    );
    await panel.flame.focus();
    await workbench.screenshot("flame-graph");
    await workbench.page.mouse.click(point.x, point.y);
    await workbench.expectCursor("report.cpp", projects.hotLine);
    await workbench.screenshot("source-line");
  });

  step("draws every view in every kind of theme", async ({ workbench, panel, server }) => {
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

  step("lays the graph out with WebAssembly, and opens a function's line", async ({ workbench, panel, projects }) => {
    await panel.showTab("Graph");
    await panel.graph.getByRole("option", { name: /^orders::summarize,/ }).waitFor();
    await workbench.screenshot("graph");
    await workbench.openFile("report_test.cpp", projects.exampleTest);
    await panel.button("Fit").click();
    await panel.graph.getByRole("option", { name: /^orders::summarize,/ }).dblclick();
    await workbench.expectCursor("report.cpp", projects.hotLine);
  });

  step("narrows the views to a range of the timeline", async ({ workbench, panel }) => {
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

  step("finds the leak among the bytes in use, by keyboard", async ({ workbench, panel, projects }) => {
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

  step(
    "leaves another controller's plain Run alone, and is in its icon's menu",
    async ({ workbench, panel, projects }) => {
      await workbench.openFile("report_test.cpp", projects.exampleTest);
      await workbench.runCommand("Other Controller: Find Tests");
      await expectText(workbench.statusBar, /Other is ready/);
      // The icon learns of the other test a moment after the workbench does. No click, then or later, may profile.
      await eventually(async () => {
        await (await workbench.gutterIcon(projects.exampleTest)).click();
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
      await expectRun(panel, 2, "OrderReport.AddsUpACustomersOrders", "Passed");
      await workbench.runCommand("Other Controller: Forget Tests");
    },
  );

  step(
    "profiles at a click on its own icon in a second root, asking which build to use",
    async ({ workbench, panel, projects }) => {
      await workbench.openFile("server_test.cpp", projects.serverLine("HandlesRequests"));
      await (await workbench.gutterIcon(projects.serverLine("HandlesRequests"))).click();
      await expectText(panel.placeholder, /Getting the test ready/);
      await workbench.screenshot("which-build");
      await workbench.pick("build-debug");
      await expectRun(panel, 3, "Server.HandlesRequests", "Passed");
      await expectText(panel.header, /server_test · Debug · build-debug/);
      await panel.hoverBlock("handle_request");
      await expectText(
        panel.hoverCard,
        new RegExp(
          `server_test\\.cpp:${projects.serverLine("malloc(1000)")} .* Total 150 150.0 kB 150,000 B ` +
            "Self 150 150.0 kB 150,000 B 75.0% of parent 75.0% of all",
        ),
      );
    },
  );

  step("filters the call tree, and opens a row's line", async ({ workbench, panel, projects }) => {
    await panel.showTab("Call Tree");
    await panel.search.fill("keep_session");
    const row = panel.rows("Call Tree").last();
    await expectText(row, /keep_session server_test.cpp:\d+ 25.0% 50.0 kB 50.0 kB$/);
    await row.getByRole("link").click();
    await workbench.expectCursor("server_test.cpp", projects.serverLine("void keep_session"));
    await panel.search.fill("");
  });

  step("ranks the methods, with back traces and merged callees", async ({ workbench, panel, projects }) => {
    await panel.showTab("Method List");
    await expectText(panel.rows("Method List").first(), /handle_request .* 150 150 150\.0 kB 150\.0 kB$/);
    await panel.rows("Method List").first().locator(".function-name").click();
    await expectText(panel.rows("Back Traces").nth(1), /TestBody/);
    await panel.rows("Back Traces").nth(1).locator(".function-name").dblclick();
    await workbench.expectCursor("server_test.cpp", projects.serverLine("count < 150"));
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

  step("grows the flame of a run from the code lens, until it is stopped", async ({ workbench, panel }) => {
    await workbench.code.locator(".codelens-decoration a", { hasText: action }).last().click();
    await expectRun(panel, 4, "Server.ServesForever", "Running");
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

  step("runs again with another build, and is cancelled from the status bar", async ({ workbench, panel }) => {
    await panel.button(/build-debug/).click();
    await workbench.pick("build-fast");
    await expectRun(panel, 5, "Server.ServesForever", "Running");
    await expectText(panel.header, /RelWithDebInfo · build-fast/);
    await panel.findBlock("handle_request");
    await workbench.cancelProgress("Server.ServesForever");
    await expectText(panel.status, "Stopped");
  });

  step("explains a source file that is gone", async ({ workbench, panel, projects }) => {
    renameSync(projects.serverFile, `${projects.serverFile}.away`);
    await panel.button(/^Open server_test/).click();
    await workbench.notification(/There is no file .*server_test\.cpp/).waitFor();
    renameSync(`${projects.serverFile}.away`, projects.serverFile);
    await workbench.runCommand("Notifications: Clear All Notifications");
  });

  step("restarts a daemon that crashed, and reopens the run from its file", async ({ panel, server }) => {
    const total = await textOf(panel.total("Allocated objects"));
    const [daemon] = server.daemons;
    assert.ok(daemon);
    kill(daemon.pid);
    await runPicker(panel).waitFor({ state: "hidden" });
    await expectText(panel.total("Allocated objects"), total);
    await panel.findBlock("handle_request");
  });

  step(
    "opens a run file in a panel that was closed, and explains a file that is no run",
    async ({ workbench, panel, projects, scratch }) => {
      await workbench.page.getByRole("tab", { name: "Memory Profile" }).click({ button: "middle" });
      await workbench.page.locator("iframe.webview").waitFor({ state: "detached" });
      await workbench.runCommand("Heaplight: Open a Profile…");
      await workbench.chooseFile(exampleRunFile(scratch));
      await expectRun(panel, 2, "OrderReport.SummarizesADay", "Passed");
      await panel.findBlock("orders::summarize");
      await workbench.runCommand("Heaplight: Open a Profile…");
      await workbench.chooseFile(join(projects.orders, "README.md"));
      await workbench.notification(/README\.md/).waitFor();
      await workbench.runCommand("Notifications: Clear All Notifications");
    },
  );

  step("offers the workspace's tests when the cursor is in none", async ({ workbench, panel }) => {
    await workbench.openFile("catalog.cpp", 1);
    await workbench.runCommand(`Heaplight: ${action}`);
    await workbench.pick("OrderLog.MayBeEmpty");
    await expectRun(panel, 3, "OrderLog.MayBeEmpty", "Passed");
    await workbench.screenshot("empty");
  });

  step("samples, and starts paused, as the settings say", async ({ workbench, panel, projects, server }) => {
    // The theme shows when the workbench has read them.
    server.configure({
      "heaplight.sampleBytes": 4096,
      "heaplight.startPaused": true,
      "workbench.colorTheme": "Light Modern",
    });
    await panel.root.locator('html[data-theme="light"]').waitFor();
    await workbench.openFile("server_test.cpp", projects.serverLine("ServesForever"));
    await workbench.runCommand(`Heaplight: ${action}`);
    await panel.button("Start Collection").click(buildPatience);
    await expectText(panel.total("Allocated objects"), /^≈ [1-9]/);
    await panel.button("Stop").click();
    await expectText(panel.status, "Stopped");
  });

  step("saves before a run from the palette, and shows a compile error", async ({ workbench, panel, projects }) => {
    await workbench.openFile("server_test.cpp", projects.serverLine("count < 150"));
    await workbench.page.keyboard.type("oops;");
    await workbench.runCommand(`Heaplight: ${action}`);
    await expectRun(panel, 5, "Server.HandlesRequests", "Not profiled");
    assert.match(readFileSync(projects.serverFile, "utf8"), /oops;/);
    await expectText(panel.placeholder, /oops/);
    await expectText(workbench.output, /error.*oops/);
    await workbench.screenshot("compile-error");
  });

  storedProfileSteps(step);

  step("ends the daemon with the window", async ({ workbench, server }) => {
    await workbench.page.goto("about:blank");
    await eventually(() => assert.deepEqual(server.daemons, []));
  });
});
