// The edit-and-save loop in a real VS Code: the example's faults are fixed, and each save shows it with no click.

import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe } from "node:test";

import { eventually, expectText, textOf } from "../editors/support/eventually.js";
import { dartSteps } from "./dart_steps.js";
import { dotnetSteps } from "./dotnet_steps.js";
import { goSteps } from "./go_steps.js";
import { lineOf } from "./projects.js";
import { buildPatience, expectRun, needsVsCode, useVsCode } from "./session.js";

const test = "OrderReport.SummarizesADay";
const hotLine = /summary\s=\swith_order/;

describe("the edit-and-save loop in VS Code", needsVsCode, () => {
  const step = useVsCode({
    name: "vscode-loop",
    // No program is named, so the extension's own runs. The small font leaves room for the hints beside the panel.
    settings: { "editor.fontSize": 12 },
    prepare: ({ orders }) =>
      writeFile(join(orders, "heaplight.toml"), `[[budget]]\nname = "${test}"\nbytes = "1 GB"\n`),
  });

  step("puts a run's costs on the test and on the lines", async ({ workbench, panel, projects }) => {
    await workbench.runCommand("View: Toggle Primary Side Bar Visibility");
    await workbench.openFile("report_test.cpp", projects.exampleTest);
    await workbench.choose(await workbench.openGutterMenu(projects.exampleTest, "Toggle Re-run on Save"));
    await expectRun(panel, 1, test, "Passed");
    await panel.expectTab("Flame Graph");
    await expectText(workbench.statusBar, /Watching 1 test/);
    await panel.root.getByRole("button", { name: "Re-run on Save", pressed: true }).waitFor();
    await workbench.lenses.filter({ hasText: /[\d.]+\sMB/ }).waitFor();
    await workbench.screenshot("lenses");
    await workbench.openFile("report.cpp", projects.hotLine);
    await expectText(workbench.codeLine(hotLine), /catalog\); ?[\d.]+ MB · [\d,]+ objects/);
    await workbench.runCommand("Show or Focus Hover");
    await expectText(workbench.hover, /daily_report/);
    await workbench.screenshot("hover");
    await workbench.page.keyboard.press("Escape");
  });

  step("shows the cursor's function in the flame, and a block's lines in the code", async ({ workbench, panel }) => {
    await panel.showTab("Summary");
    await workbench.codeLine(hotLine).click();
    await workbench.runCommand("Heaplight: Show in Flame Graph");
    await panel.expectSelectedBlock(/^orders::summarize,/);
    const marks = workbench.code.locator('.view-overlays [class*="TextEditorDecorationType"]');
    await panel.selectedBlock.hover({ force: true });
    await marks.first().waitFor();
    await workbench.screenshot("highlight");
    await panel.header.hover();
    await marks.first().waitFor({ state: "detached" });
  });

  step("keeps the profile when a save breaks the build", async ({ workbench, panel, projects }) => {
    const total = await textOf(panel.total("Allocated bytes"));
    await workbench.replaceLine("report.cpp", projects.hotLine, "summary = with_order(oops, order, catalog);");
    await workbench.save();
    await panel.notes.getByText(/oops/).waitFor(buildPatience);
    await expectText(panel.total("Allocated bytes"), total);
    await panel.expectSelectedBlock(/^orders::summarize,/);
    await workbench.screenshot("failed-build");
    assert.equal(await workbench.notification("").or(workbench.output).count(), 0);
  });

  step("changes the hint and the comparison when the hot line is fixed", async ({ workbench, panel, projects }) => {
    const fixed = "summary = with_order(std::move(summary), order, catalog);";
    await workbench.replaceLine("report.cpp", projects.hotLine, fixed);
    await workbench.save();
    await panel
      .total("Allocated bytes")
      .getByText(/^−[89]\d%$/)
      .waitFor(buildPatience);
    await expectText(workbench.codeLine(hotLine), /std::move.*−(9\d|100)/);
    await expectText(panel.legend, /Shrank/);
    await panel.expectSelectedBlock(/^orders::summarize,.* change: −9\d/);
    await workbench.expectKeyboardInCode();
    assert.equal(await workbench.notification("").or(workbench.output).count(), 0);
    await workbench.screenshot("fixed");
  });

  step("draws the comparison in every view and kind of theme", async ({ workbench, panel, server }) => {
    await panel.showTab("Summary");
    await expectText(panel.region("Changed most").getByRole("group").first(), /with_order\(std::move.* −[\d.]+ MB/);
    await workbench.screenshot("summary");
    await panel.showTab("Call Tree");
    await expectText(panel.rows("Call Tree").filter({ hasText: "orders::daily_report" }), / −[\d.]+ MB/);
    await workbench.screenshot("call-tree");
    await panel.showTab("Flame Graph");
    for (const [kind, theme] of Object.entries({ "high-contrast": "Default High Contrast", light: "Light Modern" })) {
      server.configure({ "workbench.colorTheme": theme });
      await panel.root.locator(`html[data-theme="${kind}"]`).waitFor();
      await workbench.screenshot(`flame-graph-${kind}`);
    }
  });

  step("pins a run, and clears the leak's diagnostic when it is fixed", async ({ workbench, panel, projects }) => {
    await workbench.runCommand("Heaplight: Pin or Unpin a Run");
    await workbench.pick(test);
    await panel.root.getByRole("button", { name: "Pin", pressed: true }).waitFor();
    const file = join(projects.orders, "src/order_log.cpp");
    await workbench.openFile("order_log.cpp", lineOf(file, "char* copy"));
    await workbench.squiggles.first().waitFor();
    await workbench.runCommand("Go to Next Problem (Error");
    await expectText(workbench.code.locator(".marker-widget"), /500/);
    await workbench.screenshot("leak");
    await workbench.page.keyboard.press("Escape");
    await workbench.replaceLine("order_log.cpp", lineOf(file, "std::nullopt"), "std::free(copy); return std::nullopt;");
    await workbench.save();
    await panel.total("Leaked bytes").getByText("−100%").waitFor(buildPatience);
    await workbench.squiggles.first().waitFor({ state: "detached" });
    await expectText(panel.baseline.locator("option:checked"), "Against the pinned run");
    await panel.button("History").click();
    await eventually(async () => assert.equal(await panel.menu("History").getByRole("listitem").count(), 3));
    await workbench.screenshot("history");
    await workbench.page.keyboard.press("Escape");
  });

  step("re-runs when the settings are saved, and marks a budget", async ({ workbench, panel, projects }) => {
    await workbench.replaceLine("heaplight.toml", 3, 'bytes = "1 kB"');
    await workbench.save();
    await panel.button("heaplight.toml:3").waitFor(buildPatience);
    await expectText(panel.notes, /Over budget/);
    await workbench.openFile("report_test.cpp", projects.exampleTest);
    await workbench.squiggles.first().waitFor();
    await workbench.screenshot("budget");
  });

  step("re-runs when a file that the daemon has not opened is saved", async ({ workbench, panel, projects }) => {
    const line = lineOf(join(projects.orders, "CMakeLists.txt"), "enable_testing");
    await workbench.replaceLine("orders/CMakeLists.txt", line, 'message(FATAL_ERROR "Not today")');
    await workbench.save();
    await panel.notes.getByText(/Not today/).waitFor(buildPatience);
    await workbench.statusBar.getByText("Watching 1 test").click();
    await expectText(workbench.quickInput, /SummarizesADay.*last run failed/);
    await workbench.screenshot("watched");
    await workbench.pick("Stop All");
    await panel.root.getByRole("button", { name: "Re-run on Save", pressed: false }).waitFor();
    await workbench.statusBar.getByText("Watching").waitFor({ state: "hidden" });
    await workbench.replaceLine("orders/CMakeLists.txt", line, "enable_testing()");
    await workbench.save();
  });

  step("clears the marks", async ({ workbench, projects }) => {
    await workbench.openFile("report.cpp", projects.hotLine);
    const line = workbench.codeLine("units_by_name[product.name]");
    await expectText(line, /objects/);
    await workbench.runCommand("Heaplight: Clear Hints and Diagnostics");
    await expectText(line, /quantity;$/);
  });

  step("profiles one value of a parameterized test, and ranks the file's", async ({ workbench, panel, projects }) => {
    await workbench.openFile("report_test.cpp", projects.exampleTest);
    await workbench.runCommand("Heaplight: Pick a Test from the Framework's List");
    await workbench.quickInput.getByText("HasTwoDecimals/1").click(buildPatience);
    await expectText(panel.header.getByRole("heading"), "Amounts/Money.HasTwoDecimals/1");
    await expectText(panel.status, "Passed");
    await workbench.runCommand("Heaplight: Profile All Tests in the File");
    const first = panel.region("Ranking").locator("tbody tr").first();
    await first.waitFor(buildPatience);
    await expectText(first, /^OrderReport\.SummarizesADay .*Over budget/);
    await workbench.screenshot("ranking");
    await first.getByRole("button").first().click();
    await expectText(panel.header.getByRole("heading"), test);
  });

  step("profiles main from its gutter, with arguments that it remembers", async ({ workbench, panel, projects }) => {
    const line = lineOf(join(projects.server, "buffer.cpp"), "int main");
    await workbench.openFile("buffer.cpp", line);
    await workbench.choose(await workbench.openGutterMenu(line, "Run with Arguments"));
    await workbench.answer('"one argument" 7000000');
    await panel
      .total("Allocated bytes")
      .getByText(/^7\.\d MB/)
      .waitFor(buildPatience);
    await expectText(panel.status, "Exited");
    await panel.button("Run Again").click();
    await expectText(panel.baseline.locator("option:checked"), "Against the previous run");
    await expectText(panel.total("Allocated bytes"), /^7\.\d MB$/);
    await workbench.screenshot("main");
  });

  goSteps(step);
  dotnetSteps(step);
  dartSteps(step);
});
