// The panel in Chromium, over the plugin's server, its session and the daemon. The tests share one project, in order.

import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before, describe, it } from "node:test";

import type { Browser, BrowserContext, Page } from "playwright-core";

import { launchChromium } from "../support/chromium.js";
import { eventually, expectText, patienceMs } from "../support/eventually.js";
import { PanelDriver } from "../support/panel_driver.js";
import { needs, repository, tools } from "../support/tools.js";
import { PipedIde } from "./piped_ide.js";
import { dark, light } from "./themes.js";

const needed = needs(tools.chromium, tools.cmake, tools.heaplight, tools.java, tools.javac, tools.gson);

describe("The JetBrains plugin's panel", needed, () => {
  let scratch: string;
  let file: string;
  let ide: PipedIde;
  let browser: Browser;
  let context: BrowserContext;
  let page: Page;
  let panel: PanelDriver;
  const faults: string[] = [];

  const lineOf = (text: string) => readFileSync(file, "utf8").split(text, 1).join().split("\n").length;
  const place = (text: string) => `${file}:${lineOf(text)}`;
  const run = (test: string) => ide.send({ kind: "runAt", file, line: lineOf(`TEST(Warehouse, ${test})`) });
  const style = (name: string) =>
    page.locator(".panel").evaluate((element, name) => getComputedStyle(element).getPropertyValue(name), name);

  async function openTab(): Promise<Page> {
    const tab = await context.newPage();
    tab.on("pageerror", (error) => faults.push(error.message));
    tab.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
    await tab.goto(ide.address);
    return tab;
  }

  async function screenshot(name: string): Promise<void> {
    await page.screenshot({ path: join(repository, `build/screenshots/jetbrains-${name}.png`) });
  }

  before(async () => {
    scratch = realpathSync(mkdtempSync(join(tmpdir(), "heaplight-jetbrains-")));
    const project = join(scratch, "my c++ dépôt");
    file = join(project, "warehouse_test.cpp");
    cpSync(join(repository, "tests/editors/panel/warehouse"), project, { recursive: true });
    ide = await PipedIde.start(project, scratch);
    ide.send({ kind: "setTheme", theme: light });
    browser = await launchChromium();
    context = await browser.newContext({ viewport: { width: 1200, height: 700 } });
    context.setDefaultTimeout(patienceMs);
  });

  afterEach(() => assert.deepEqual(faults.splice(0), []));

  after(async () => {
    await ide.closeProject();
    await browser.close();
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  });

  it("shows a run that started before the tool window loaded", async () => {
    run("ShipsADay");
    await eventually(() => assert.equal(ide.reports.notice?.method, "heaplight/runUpdated"));
    page = await openTab();
    panel = new PanelDriver(page, page);
    await expectText(panel.status, "Passed");
    await panel.expectTab("Flame Graph");
    await panel.hoverBlock("print_label");
    await expectText(panel.hoverCard, /Total 3,000 600\.0 kB/);
  });

  it("opens the line of a frame that is clicked, and moves the keyboard there on Enter", async () => {
    const { x, y } = await panel.findBlock("print_label");
    await page.mouse.click(x, y);
    await ide.expect("opened", `${place("malloc(200)")} reveal`);
    await page.keyboard.press("Enter");
    await ide.expect("opened", `${place("malloc(200)")} focus`);
  });

  it("highlights the lines of a frame while it is pointed at, and not past a reload", async () => {
    await page.reload();
    const lines = [place("parcels.push_back"), place("parcels.reserve")];
    const expectLines = () => eventually(() => assert.deepEqual(new Set(ide.reports.highlighted), new Set(lines)));
    await panel.hoverBlock("receive");
    await expectLines();
    await page.mouse.move(0, 0);
    await ide.expect("highlighted", []);
    await panel.hoverBlock("receive");
    await expectLines();
    await page.goto("about:blank");
    await ide.expect("highlighted", []);
    await page.mouse.move(0, 0);
  });

  it("shows the function that was asked for before it loaded", async () => {
    ide.send({ kind: "showInFlameGraph", file, line: lineOf("new Pallet") });
    await eventually(() => assert.equal(ide.reports.notice?.method, "host/showFunction"));
    await page.goto(ide.address);
    await panel.expectSelectedBlock(/stack_pallets/);
  });

  it("follows the IDE's theme without loading again", async () => {
    const picture = () =>
      page
        .locator(".flame-canvas canvas")
        .first()
        .evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
    const expectBackground = (color: string) =>
      eventually(async () => assert.equal(await style("background-color"), color));
    await expectBackground("rgb(247, 248, 250)");
    assert.equal(await style("--card-background"), "#f8f8f8", "Black text cannot be read on the theme's dark popup.");
    const lightPicture = await picture();
    ide.send({ kind: "setTheme", theme: dark });
    await expectBackground("rgb(43, 45, 48)");
    assert.equal(await style("--card-background"), "#393b40");
    await eventually(async () => assert.notEqual(await picture(), lightPicture));
    await panel.expectSelectedBlock(/stack_pallets/);

    const font = { family: '3270 "Wide"; color: red', size: 16 };
    ide.send({ kind: "setTheme", theme: { ...dark, kind: "HIGH_CONTRAST", colors: {}, font } });
    await expectBackground("rgb(0, 0, 0)");
    assert.equal(await style("font-family"), `${JSON.stringify(font.family)}, system-ui, sans-serif`);
    assert.equal(await style("font-size"), "16px");
  });

  for (const [name, theme, viewport] of [
    ["bottom", dark, { width: 1200, height: 300 }],
    ["side", light, { width: 450, height: 800 }],
  ] as const) {
    it(`leaves each view most of a tool window at the ${name}`, async () => {
      ide.send({ kind: "setTheme", theme });
      await page.setViewportSize(viewport);
      const views = {
        Summary: panel.region("What to fix"),
        "Call Tree": panel.rows("Call Tree").first(),
        Functions: panel.rows("Back Traces").first(),
        Types: panel.rows("Types").first(),
        Graph: panel.graph.getByRole("option").first(),
        "Flame Graph": panel.flame,
      };
      for (const [view, landmark] of Object.entries(views)) {
        await panel.showTab(view);
        await landmark.waitFor();
        await screenshot(`${name}-${view.toLowerCase().replace(" ", "-")}`);
        const body = await page.getByRole("main").boundingBox();
        assert.ok(body && body.height > viewport.height * 0.7, `${view} has ${body?.height} pixels.`);
        assert.equal(await page.locator(".panel").evaluate((element) => element.scrollWidth), viewport.width);
      }
    });
  }

  it("puts the details beside the view in a low tool window, with a divider that moves sideways", async () => {
    await page.setViewportSize({ width: 1200, height: 300 });
    await panel.showTab("Functions");
    const divider = page.locator('[role="separator"][aria-orientation="vertical"]:visible');
    await divider.hover();
    await page.mouse.down();
    await page.mouse.move(480, 200);
    await page.mouse.up();
    await divider.press("ArrowRight");
    assert.equal(await divider.getAttribute("aria-valuenow"), "45");
    assert.equal(Math.round((await page.locator(".details").boundingBox())?.x ?? 0), 540);
    await page.setViewportSize({ width: 1200, height: 700 });
  });

  it("works in five tabs, and tells a sixth why it does not", async () => {
    const tabs: Page[] = [];
    for (let count = 2; count <= 5; count++) {
      const tab = await openTab();
      await expectText(new PanelDriver(tab, tab).status, "Passed");
      tabs.push(tab);
    }
    const sixth = await openTab();
    await expectText(sixth.getByRole("alert"), /too many tabs/);
    for (const tab of [...tabs, sixth]) await tab.close();
  });

  it("stops a run from the panel and from the IDE's progress bar, also after a reload", async () => {
    const stops: (() => unknown)[] = [
      () => panel.button("Stop").click(),
      () => ide.send({ kind: "cancelWork" }),
      async () => {
        await page.reload();
        await expectText(panel.status, /^Running/);
        await panel.button("Stop").click();
      },
    ];
    for (const stop of stops) {
      if (stop === stops[0]) run("NeverCloses");
      else await panel.button("Run Again").click();
      await expectText(panel.status, /^Running/);
      await expectText(panel.total("Allocated bytes"), /^[1-9]/);
      await stop();
      await expectText(panel.status, "Stopped");
    }
  });

  it("keeps its run when the daemon is killed, and runs it again", async () => {
    run("ShipsADay");
    await expectText(panel.status, "Passed");
    const picker = page.getByRole("combobox", { name: "Run", exact: true });
    await picker.waitFor();
    ide.send({ kind: "killDaemon" });
    await picker.waitFor({ state: "hidden" });
    await expectText(panel.header, /Warehouse\.ShipsADay.*Passed/);
    await panel.hoverBlock("print_label");
    await expectText(panel.hoverCard, /Total 3,000 600\.0 kB/);
    await panel.button("Run Again").click();
    await picker.waitFor();
    await expectText(panel.status, "Passed");
  });

  it("says so when the IDE has gone", async () => {
    await ide.closeProject();
    await expectText(page.locator(".page-trouble"), /^The IDE has closed this project or has quit\./);
    await screenshot("gone");
    await panel.showTab("Types");
    await expectText(panel.placeholder, /The IDE has closed this project/);
  });
});
