// Shows the real panel in Chromium, with the test in the daemon's place.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, afterEach, before } from "node:test";

import { buildSync } from "esbuild";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";

import type { Calls, Notice, OpenMode } from "../../../editors/panel/host.js";
import type { RunInfo, SourceLine } from "../../../protocol/generated/messages.js";
import { launchChromium } from "../support/chromium.js";
import { eventually, patienceMs } from "../support/eventually.js";
import { PanelDriver } from "../support/panel_driver.js";
import { repository } from "../support/tools.js";

export type Replies = {
  [Method in keyof Calls]?: (
    params: Calls[Method]["params"],
  ) => Calls[Method]["result"] | Promise<Calls[Method]["result"]>;
};

export class Stage extends PanelDriver {
  /** As `file:line mode`. */
  readonly opened: string[] = [];

  /** `runs` is the daemon's list, newest first. */
  constructor(
    readonly window: Page,
    public runs: RunInfo[],
  ) {
    super(window, window);
  }

  async notify(notice: Notice): Promise<void> {
    await this.window.evaluate((sent) => window.notifyPanel(sent), notice);
  }

  async update(run: RunInfo): Promise<void> {
    const isKnown = this.runs.some((each) => each.run === run.run);
    this.runs = isKnown ? this.runs.map((each) => (each.run === run.run ? run : each)) : [run, ...this.runs];
    await this.notify({ method: "heaplight/runUpdated", params: run });
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.window.keyboard.press(key);
  }

  async expectOpened(...sources: string[]): Promise<void> {
    await eventually(() => assert.deepEqual(this.opened, sources));
  }
}

function bundle(entry: string): string {
  return buildSync({ entryPoints: [join(repository, entry)], bundle: true, write: false }).outputFiles[0]?.text ?? "";
}

/** Call within `describe`. Returns the function with which each test opens its own panel. */
export function useStage(): (runs: RunInfo[], replies?: Replies, options?: BrowserContextOptions) => Promise<Stage> {
  let browser: Browser;
  let script: string;
  let style: string;
  const pageErrors: Error[] = [];
  before(async () => {
    script = bundle("tests/editors/panel/page_host.ts");
    style = bundle("editors/panel/styles/panel.css");
    browser = await launchChromium();
  });
  afterEach(async () => {
    for (const context of browser.contexts()) await context.close();
    assert.deepEqual(pageErrors.splice(0), []);
  });
  after(() => browser.close());

  return async (runs, replies, options) => {
    const page = await browser.newPage({ viewport: { width: 700, height: 600 }, ...options });
    page.setDefaultTimeout(patienceMs);
    page.on("pageerror", (error) => pageErrors.push(error));
    const stage = new Stage(page, runs);
    const allReplies: Replies = { "heaplight/runs": () => ({ runs: stage.runs }), ...replies };
    await page.exposeFunction("askTest", (method: keyof Calls, params: never) => {
      const reply = allReplies[method];
      if (!reply) throw new Error(`The test has no reply to ${method}.`);
      return reply(params);
    });
    await page.exposeFunction("tellTestOfSource", ({ file, line }: SourceLine, mode: OpenMode) => {
      stage.opened.push(`${file}:${line} ${mode}`);
    });
    await page.setContent("<!doctype html><title>Panel</title>");
    await page.addStyleTag({ content: style });
    await page.addScriptTag({ content: script });
    return stage;
  };
}
