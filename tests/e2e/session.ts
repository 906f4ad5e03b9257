// One real VS Code for the steps of a file. Each step starts where the last one ended.

import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, it } from "node:test";

import type { Browser, Locator } from "playwright-core";

import { launchChromium } from "../editors/support/chromium.js";
import { expectText, patienceMs } from "../editors/support/eventually.js";
import type { PanelDriver } from "../editors/support/panel_driver.js";
import { needs, repository, tools } from "../editors/support/tools.js";
import { CodeServer } from "./code_server.js";
import { Projects } from "./projects.js";
import { Workbench } from "./workbench.js";

export const needsVsCode = needs(
  tools.chromium,
  tools.codeServer,
  tools.cmake,
  tools.go,
  tools.dart,
  tools.dotnet,
  tools.heaplight,
  tools.vsix,
);

/** Configuring and compiling on a busy machine takes longer than anything else. */
export const buildPatience = { timeout: 5 * patienceMs };

/** What a step works with. */
export interface Desk {
  scratch: string;
  projects: Projects;
  server: CodeServer;
  workbench: Workbench;
  panel: PanelDriver;
}

export type Step = (name: string, body: (desk: Desk) => Promise<void>) => void;

interface SessionOptions {
  /** The folder of its screenshots, under build/screenshots. */
  name: string;
  settings: object;
  /** Runs while the server starts. */
  prepare?: (projects: Projects) => Promise<void>;
}

/** Call within `describe`. Returns what to use in place of `it`. */
export function useVsCode({ name, settings, prepare }: SessionOptions): Step {
  let scratch: string;
  let server: CodeServer;
  let browser: Browser | undefined;
  let desk: Desk;
  let hasFailed = false;

  before(async () => {
    scratch = realpathSync(mkdtempSync(join(tmpdir(), "heaplight-e2e-")));
    const screenshots = join(repository, "build/screenshots", name);
    rmSync(screenshots, { recursive: true, force: true });
    mkdirSync(screenshots, { recursive: true });
    const projects = new Projects(scratch);
    server = new CodeServer(scratch);
    server.configure({ "workbench.colorTheme": "Dark Modern", ...settings });
    const [address] = await Promise.all([server.start(), prepare?.(projects)]);
    browser = await launchChromium();
    const page = await browser.newPage({
      viewport: { width: 1560, height: 900 },
      deviceScaleFactor: 2,
    });
    page.setDefaultTimeout(patienceMs);
    await page.goto(`${address}/?workspace=${encodeURIComponent(projects.workspaceFile)}`);
    const workbench = new Workbench(page, screenshots);
    desk = { scratch, projects, server, workbench, panel: workbench.panel };
    await page.getByRole("treeitem", { name: "orders" }).first().waitFor();
  });

  after(async () => {
    await browser?.close();
    await server.stop();
    rmSync(scratch, { recursive: true, force: true });
  });

  return (title, body) => {
    it(title, async (context) => {
      if (hasFailed) {
        context.skip("An earlier step failed.");
        return;
      }
      try {
        await body(desk);
      } catch (error) {
        hasFailed = true;
        await desk.workbench.screenshot("failure");
        throw error;
      }
    });
  };
}

export function runPicker(panel: PanelDriver): Locator {
  return panel.root.getByRole("combobox", { name: "Run", exact: true });
}

export async function expectRun(panel: PanelDriver, number: number, title: string, status: string): Promise<void> {
  if (number > 1) await expectText(runPicker(panel).locator("option:checked"), new RegExp(`^Run ${number} `));
  await panel.status.filter({ hasNotText: "Preparing" }).waitFor(buildPatience);
  await expectText(panel.status, status);
  await expectText(panel.header.getByRole("heading"), title);
}

export async function expectPassed({ panel }: Desk, title: string): Promise<void> {
  await expectText(panel.header.getByRole("heading"), title);
  await panel.status.filter({ hasNotText: /Preparing|Running/ }).waitFor(buildPatience);
  await expectText(panel.status, "Passed");
}
