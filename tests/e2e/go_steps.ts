// Go in the same workbench, with the project in basket/.

import { join } from "node:path";

import { expectText } from "../editors/support/eventually.js";
import { lineOf } from "./projects.js";
import { buildPatience, type Desk, expectPassed, type Step } from "./session.js";

const action = "Run with Memory Profiler";
const hotLine = "&Item{}";

const testLine = ({ projects }: Desk, text: string) => lineOf(join(projects.basket, "basket_test.go"), text);

export function goSteps(step: Step): void {
  step("profiles a Go subtest from its gutter, with the editor's build tag, and jumps to its line", async (desk) => {
    const { workbench, panel, projects, server } = desk;
    server.configure({ "go.buildTags": "priced" });
    const line = testLine(desk, "and collected");
    await workbench.openFile("basket_test.go", line);
    await workbench.choose(await workbench.openGutterMenu(line, action));
    await expectPassed(desk, "TestFill/large/and_collected");
    const point = await panel.hoverBlock("basket.Fill");
    await workbench.screenshot("go-subtest");
    await workbench.page.mouse.click(point.x, point.y);
    await workbench.expectCursor("basket.go", lineOf(join(projects.basket, "basket.go"), hotLine));
  });

  step("gives a Go line's cost and why its value escapes, and lists the collections", async ({ workbench, panel }) => {
    // The seven of its top-level test are its fixture; the ten of the other subtest are not.
    await expectText(workbench.codeLine(hotLine), /256\.4 kB · 4,007 objects/);
    await panel.showTab("Collections");
    await panel.rows("Collections").filter({ hasText: "forced" }).first().click();
    await workbench.codeLine(hotLine).getByText("Item").first().click();
    await workbench.runCommand("Show or Focus Hover");
    await expectText(workbench.hover, /escapes to/);
    await workbench.screenshot("go-hover");
    await workbench.page.keyboard.press("Escape");
  });

  step("re-runs the Go subtest on save", async (desk) => {
    const { workbench, panel } = desk;
    await panel.button("Re-run on Save").click();
    await expectText(workbench.statusBar, /Watching 1 test/);
    await workbench.replaceLine("basket_test.go", testLine(desk, "Fill(4000)"), "Fill(1000)");
    await workbench.save();
    await panel
      .total("Allocated objects")
      .getByText(/^−7\d%$/)
      .waitFor(buildPatience);
    await panel.expectTab("Collections");
    await workbench.runCommand("Heaplight: Stop All Re-runs on Save");
  });

  step("gives a benchmark's figures per operation", async (desk) => {
    await desk.workbench.choose(await desk.workbench.openGutterMenu(testLine(desk, "BenchmarkFill"), action));
    await expectPassed(desk, "BenchmarkFill");
    await expectText(desk.panel.total("Allocated bytes"), / 288 B\/op$/);
    await desk.workbench.screenshot("go-benchmark");
  });

  step("offers a subtest at its line number where another controller has the file's icons", async (desk) => {
    const { workbench } = desk;
    const line = testLine(desk, '"small"');
    await workbench.openFile("basket_test.go", line);
    await workbench.runCommand("Other Controller: Find Tests");
    await expectText(workbench.statusBar, /Other is ready/);
    await workbench.code.locator(".testing-run-glyph").nth(1).waitFor({ state: "detached" });
    await workbench.lineNumber(line).click({ button: "right" });
    await workbench.choose(await workbench.menuItem(action));
    await expectPassed(desk, "TestFill/small");
  });
}
