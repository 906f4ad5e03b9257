// Shows the real panel in Chromium, with the test or a real daemon behind it.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, afterEach, before } from "node:test";

import { buildSync } from "esbuild";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";

import type { Calls, Notice, OpenMode } from "../../../editors/panel/host.js";
import type { RunInfo, SourceLine, WatchedTest } from "../../../protocol/generated/messages.js";
import { launchChromium } from "../support/chromium.js";
import { eventually, patienceMs } from "../support/eventually.js";
import { PanelDriver } from "../support/panel_driver.js";
import { repository } from "../support/tools.js";
import type { HostTraits } from "./page_host.js";

export type Replies = {
  [Method in keyof Calls]?: (
    params: Calls[Method]["params"],
  ) => Calls[Method]["result"] | Promise<Calls[Method]["result"]>;
};

export class Stage extends PanelDriver {
  /** As `file:line mode`. */
  readonly opened: string[] = [];
  highlighted: SourceLine[] = [];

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

  async watch(...tests: WatchedTest[]): Promise<void> {
    await this.notify({ method: "heaplight/watchedChanged", params: { tests } });
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.window.keyboard.press(key);
  }

  /** Saves the panel as it stands in both themes, for a person to look at. */
  async screenshot(name: string): Promise<void> {
    for (const kind of ["dark", "light"] as const) {
      await this.window.evaluate((each) => window.setPanelTheme(each), kind);
      await this.window.screenshot({ path: join(repository, `build/screenshots/panel-${name}-${kind}.png`) });
    }
  }

  async expectOpened(...sources: string[]): Promise<void> {
    await eventually(() => assert.deepEqual(this.opened, sources));
  }
}

function bundle(entry: string): string {
  return buildSync({ entryPoints: [join(repository, entry)], bundle: true, write: false }).outputFiles[0]?.text ?? "";
}

export interface StageOptions extends BrowserContextOptions {
  host?: HostTraits;
  /** Answers what `replies` does not. */
  request?: (method: keyof Calls, params: unknown) => Promise<unknown>;
}

/** The strictest that a host has: no network, and no script or style but the panel's two files. */
const policy = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src data:";
const html =
  '<!doctype html><meta charset="utf-8"><title>Panel</title><link rel="icon" href="data:,">' +
  '<link rel="stylesheet" href="panel.css"><body><script src="panel.js"></script>';

/** Call within `describe`. Returns the function with which each test opens its own panel. */
export function useStage(): (runs: RunInfo[], replies?: Replies, options?: StageOptions) => Promise<Stage> {
  let browser: Browser;
  const files = new Map([["/", { contentType: "text/html", body: html }]]);
  /** Exceptions, and whatever the page's policy had to refuse. */
  const pageErrors: string[] = [];
  before(async () => {
    files.set("/panel.js", { contentType: "text/javascript", body: bundle("tests/editors/panel/page_host.ts") });
    files.set("/panel.css", { contentType: "text/css", body: bundle("editors/panel/styles/panel.css") });
    browser = await launchChromium();
  });
  afterEach(async () => {
    for (const context of browser.contexts()) await context.close();
    assert.deepEqual(pageErrors.splice(0), []);
  });
  after(() => browser.close());

  return async (runs, replies, { host = {}, request, ...options } = {}) => {
    const page = await browser.newPage({ viewport: { width: 700, height: 600 }, ...options });
    page.setDefaultTimeout(patienceMs);
    page.on("pageerror", (error) => pageErrors.push(error.stack ?? error.message));
    page.on("console", (message) => message.type() === "error" && pageErrors.push(message.text()));
    const stage = new Stage(page, runs);
    const allReplies: Replies = { "heaplight/runs": () => ({ runs: stage.runs }), ...replies };
    await page.exposeFunction("askTest", async (method: keyof Calls, params: never) => {
      const reply = allReplies[method];
      // Playwright passes text on many times faster than a large object.
      if (reply) return JSON.stringify(await reply(params));
      if (request) return JSON.stringify(await request(method, params));
      throw new Error(`The test has no reply to ${method}.`);
    });
    await page.exposeFunction("tellTestOfSource", ({ file, line }: SourceLine, mode: OpenMode) => {
      stage.opened.push(`${file}:${line} ${mode}`);
    });
    await page.exposeFunction("tellTestOfLines", (lines: SourceLine[]) => void (stage.highlighted = lines));
    await page.addInitScript((traits) => (window.hostTraits = traits), host);
    // Every request is answered here, so the name is never looked up.
    await page.route("**/*", (route) => {
      const file = files.get(new URL(route.request().url()).pathname) ?? { status: 404 };
      return route.fulfill({ ...file, headers: { "Content-Security-Policy": policy } });
    });
    await page.goto("http://panel.test/");
    return stage;
  };
}
