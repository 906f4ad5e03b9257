// The served page and the exported file in Chromium, with the real binary behind them.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, describe, it } from "node:test";
import { pathToFileURL } from "node:url";

import type { Browser, BrowserContext, Page } from "playwright-core";

import { collectorLog } from "../panel/collector_log.js";
import { launchChromium } from "../support/chromium.js";
import { eventually, expectText, patienceMs } from "../support/eventually.js";
import { PanelDriver } from "../support/panel_driver.js";
import { needs, repository, tools } from "../support/tools.js";
import { Installation, interrupt } from "./installation.js";
import { hostile, hostileNames, largeProfile, recordInventory, shop } from "./profiles.js";

const screenshots = join(repository, "build/screenshots/browser");

describe("the panel in a browser", needs(tools.chromium, tools.heaplight), () => {
  let installed: Installation;
  let inventory: string;
  let browser: Browser;
  let context: BrowserContext | undefined;
  /** Errors, broken policies and requests that leave the page's own place. */
  let mishaps: string[] = [];

  /** The tabs of one test share their storage. */
  async function open(address: URL): Promise<{ page: Page; panel: PanelDriver }> {
    context ??= await browser.newContext({ viewport: { width: 1280, height: 800 } });
    const page = await context.newPage();
    page.setDefaultTimeout(patienceMs);
    page.on("pageerror", (error) => mishaps.push(error.message));
    page.on("console", (message) => message.text().includes("Content Security") && mishaps.push(message.text()));
    page.on("request", (request) => {
      const own = address.protocol === "file:" ? address.href : `${address.origin}/`;
      if (!request.url().startsWith(own)) mishaps.push(`Asked for ${request.url()}`);
    });
    await page.goto(address.href);
    return { page, panel: new PanelDriver(page, page) };
  }

  const served = async (...args: string[]) => (await installed.view([...args, "--no-browser"])).url;
  const exported = async (source: string, ...args: string[]) =>
    pathToFileURL(await installed.exportHtml(source, ...args));

  before(async () => {
    mkdirSync(screenshots, { recursive: true });
    installed = await Installation.withPanel();
    inventory = await recordInventory(installed.folder);
    browser = await launchChromium();
  });

  afterEach(async () => {
    await context?.close();
    context = undefined;
    const found = mishaps;
    mishaps = [];
    assert.deepEqual(found, []);
  });

  after(async () => {
    await browser.close();
    await installed.remove();
  });

  for (const [kind, addressOf] of Object.entries({ served, exported })) {
    it(`shows a collector's log, ${kind}`, async () => {
      const { page, panel } = await open(await addressOf(installed.write("gc.log", collectorLog(9))));
      await expectText(panel.rows("Collections").last(), /^9 9\.000 s /);
      await panel.button(/^Pause/).click();
      await expectText(panel.rows("Collections").first(), /^7 .* forced /);
      await panel.timeline.locator("canvas").waitFor();
      await page.screenshot({ path: join(screenshots, `${kind}-collector-log.png`) });
    });

    it(`shows every view of a run, ${kind}`, async () => {
      const { page, panel } = await open(await addressOf(inventory));
      const photograph = async (name: string) => {
        for (const colorScheme of ["dark", "light"] as const) {
          await page.emulateMedia({ colorScheme });
          await page.locator(`html[data-theme="${colorScheme}"]`).waitFor();
          await page.screenshot({ path: join(screenshots, `${kind}-${name}-${colorScheme}.png`) });
        }
      };
      await panel.expectTab("Summary");
      await page.getByText("forgotten = new Item").first().waitFor();
      await panel.timeline.locator("canvas").waitFor();
      assert.equal(await page.title(), "inventory · Heaplight");
      await photograph("summary");

      await panel.hoverBlock("print_labels");
      await expectText(panel.hoverCard, /print_labels.* Total 300 300\.0 kB/);
      await photograph("flame");
      await panel.flame.press("Space");
      await panel.button("Reset Zoom").click();

      await panel.showTab("Call Tree");
      await panel.checkbox("Just My Code").check();
      await panel.rows("Call Tree").filter({ hasText: "[External Code]" }).first().waitFor();
      await panel.checkbox("Just My Code").uncheck();

      await panel.showTab("Method List");
      await panel.search.fill("load_items");
      await eventually(async () => assert.equal(await panel.rows("Method List").count(), 1));
      await panel.selectRow("Method List", "load_items");
      await expectText(panel.rows("Back Traces").nth(1), /main/);
      await panel.showTab("Allocated Types");
      await expectText(panel.table("Allocated Types"), /Item .*2,000/);
      await panel.showTab("Source");
      await page.getByRole("cell", { name: "items.push_back(std::make_unique<Item>())" }).waitFor();
      await photograph("source");
      await panel.search.fill("");

      await panel.showTab("Types");
      await panel.selectRow("Types", /^\s*Item/);
      await panel.showTab("Back Traces");
      await expectText(panel.table("Back Traces"), /load_items/);

      await panel.showTab("Graph");
      await panel.graph.getByRole("option", { name: /^print_labels/ }).waitFor();
      await photograph("graph");
    });

    it(`starts on the metric that was asked for, ${kind}`, async () => {
      const { panel } = await open(await addressOf(inventory, "--metric", "alloc_objects"));
      await panel.showTab("Top");
      await expectText(panel.rows("Top").first(), /make_unique.* 2,000/);
      await panel.chooseMetric("alloc_space");
      await expectText(panel.rows("Top").first(), /300\.0 kB/);
    });

    it(`keeps hostile names as text, ${kind}`, async () => {
      const { page, panel } = await open(await addressOf(installed.write("<b>&.folded", hostile)));
      await panel.showTab("Top");
      for (const name of hostileNames) {
        await panel.search.fill(name);
        await eventually(async () => assert.equal(await panel.rows("Top").count(), 1));
        await expectText(page.locator(".selection-name"), name);
      }
      await panel.search.fill("");
      await panel.showTab("Graph");
      await panel.graph.getByRole("option", { name: "__proto__" }).waitFor();
      assert.equal(await page.evaluate(() => "injected" in window), false);
      assert.equal(await page.locator("img, b").count(), 0);
    });
  }

  it("hides the controls that a file cannot answer, which a server has", async () => {
    for (const addressOf of [served, exported]) {
      const { panel } = await open(await addressOf(inventory));
      await panel.findBlock("load_items");
      assert.equal(await panel.button("Focus").isVisible(), addressOf === served);
      await panel.showTab("Call Tree");
      await panel.button("Presentation").click();
      await panel.checkbox("Invert").waitFor();
      assert.equal(await panel.checkbox("Fold Recursion").isVisible(), addressOf === served);
    }
  });

  it("says what the file of a large profile lacks", async () => {
    const { page, panel } = await open(await exported(installed.write("large.folded", largeProfile())));
    await page.getByText("with its smaller parts left out").click();
    await expectText(panel.header, /Left out: calls with less than/);
    await panel.findBlock("main");
    await page.screenshot({ path: join(screenshots, "exported-large.png") });
  });

  it("says that a file's data is damaged", async () => {
    const whole = readFileSync(await exported(installed.write("shop.folded", shop)), "utf8");
    const damaged = installed.write("damaged.html", whole.replace(/(id="replies"[^>]*>).{40}/, "$1"));
    const { page } = await open(pathToFileURL(damaged));
    await expectText(page.getByRole("alert"), /cannot be read/);
  });

  it("follows the system's theme until the user chooses the other, and remembers that", async () => {
    const { page, panel } = await open(await served(inventory));
    const expectTheme = (theme: string) => page.locator(`html[data-theme="${theme}"]`).waitFor();
    await panel.button("Dark Theme").click();
    await page.reload();
    await expectTheme("dark");
    await panel.button("Light Theme").click();
    await expectTheme("light");
    await page.emulateMedia({ colorScheme: "dark" });
    await expectTheme("dark");
  });

  it("serves several tabs, tells them when it is gone, and hands them to the next server", async () => {
    const first = await installed.view([inventory, "--no-browser"]);
    const tabs = [await open(first.url), await open(new URL("/", first.url))];
    for (const { panel } of tabs) await panel.findBlock("load_items");
    await interrupt(first);
    for (const { page } of tabs) await expectText(page.getByRole("alert"), /no longer serving/);
    await tabs[0]?.page.screenshot({ path: join(screenshots, "served-gone.png") });

    await served(installed.write("shop.folded", shop), "--http", `:${first.url.port}`);
    for (const { page, panel } of tabs) {
      await expectText(panel.header, /shop/);
      await expectText(page.getByRole("alert"), "");
    }
  });

  it("starts against the baseline that it is served with", async () => {
    const before = installed.write("before.folded", "main;copy 900\nmain;parse 100\n");
    const after = installed.write("after.folded", "main;parse 80\n");
    const { panel } = await open(await served(after, "--baseline", before));
    await expectText(panel.header, /^after\.folded .* 80 −92%/);
    await panel.hoverBlock("copy");
    await expectText(panel.hoverCard, /−900 \(gone\) from 900/);
    await panel.baseline.selectOption("");
    await expectText(panel.legend, "Your code Libraries");
  });
});
