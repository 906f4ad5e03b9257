// .NET in the same workbench, with a copy of examples/dotnet-orders.

import { join } from "node:path";

import { expectText } from "../editors/support/eventually.js";
import { lineOf } from "./projects.js";
import { buildPatience, type Desk, expectPassed, type Step } from "./session.js";

const suite = "Orders.Tests.OrderTests";

async function profile(desk: Desk, test: string): Promise<void> {
  const line = lineOf(join(desk.projects.dotnet, "Orders.Tests/OrderTests.cs"), test);
  await desk.workbench.openFile("OrderTests.cs", line);
  await desk.workbench.choose(await desk.workbench.openGutterMenu(line, "Run with Memory Profiler"));
  await expectPassed(desk, `${suite}.${test}`);
}

export function dotnetSteps(step: Step): void {
  step("profiles an xunit test from its gutter, and shows what each collection freed and left", async (desk) => {
    const { workbench, panel } = desk;
    await profile(desk, "ArchivesAWeek");
    await expectText(panel.header, /Orders\.Tests · Release · net10\.0/);
    await panel.hoverBlock("OrderLog.Parse");
    await workbench.screenshot("dotnet-flame");
    await panel.showTab("Collections");
    await panel.rows("Collections").filter({ hasText: "forced" }).nth(5).click();
    const orders = (pie: RegExp) =>
      panel.root.getByRole("region", { name: pie }).getByRole("button", { name: /^Order \d/ });
    await expectText(orders(/^Collected/), /^Order 5,000 /);
    await expectText(orders(/^Survived/), /^Order 15,000 /);
    await workbench.screenshot("dotnet-collections");
    await orders(/^Survived/).click();
    await expectText(panel.selectedRow("Types"), /^Order .*35,000/);
  });

  step("gives a C# line's cost, and names its boxes", async (desk) => {
    const { workbench, panel, projects } = desk;
    await profile(desk, "CountsUnitsSold");
    await panel.showTab("Summary");
    await panel.root.getByText(/of the allocations are boxed values/).waitFor();
    await workbench.screenshot("dotnet-summary");
    await panel.button("Run as Debug").click();
    await panel.button("Run as Release").waitFor(buildPatience);
    await expectText(panel.header, /Orders\.Tests · Debug · net10\.0/);
    await panel.showTab("Types");
    await panel.selectRow("Types", "Product (boxed)");
    const boxing = "GetValueOrDefault";
    await workbench.openFile("Report.cs", lineOf(join(projects.dotnet, "Orders/Report.cs"), boxing));
    await expectText(workbench.codeLine(boxing), /\d kB · [\d,]+ objects/);
    await workbench.runCommand("Show or Focus Hover");
    await expectText(workbench.hover, /Product \(boxed\)/);
    await workbench.screenshot("dotnet-boxes");
  });
}
