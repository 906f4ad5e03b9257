// Times zooming a flame graph in Chromium, from the key to the painted picture, with `heaplight view` behind it.
import type { Page } from "playwright-core";

import { Installation } from "../editors/browser/installation";
import { launchChromium } from "../editors/support/chromium";
import { PanelDriver } from "../editors/support/panel_driver";
import { median, printTable } from "./measure";

const zooms = 7;

interface Zoom {
  milliseconds: number;
  longestFrame: number;
}

/**
 * Runs in the page. The graph is drawn in the frame after the Reset Zoom button comes or goes. It is text, since the
 * compiler would add calls of its own to a function.
 */
const watchNextKey = `window.zoomed = new Promise((resolve) => {
  const button = [...document.querySelectorAll("button")].find((each) => each.textContent === "Reset Zoom");
  addEventListener("keydown", async ({ timeStamp: start }) => {
    const wasHidden = button.hidden;
    let [last, longestFrame, isDrawn] = [start, 0, false];
    for (let isShown = false; !isShown; isDrawn = button.hidden !== wasHidden) {
      await new Promise(requestAnimationFrame);
      const now = performance.now();
      [last, longestFrame, isShown] = [now, Math.max(longestFrame, now - last), isDrawn];
    }
    resolve({ milliseconds: last - start, longestFrame });
  }, { once: true, capture: true });
}); undefined`;

async function timeKey(page: Page, key: string): Promise<Zoom> {
  await page.evaluate(watchNextKey);
  await page.keyboard.press(key);
  return page.evaluate<Zoom>("window.zoomed");
}

export async function timeZooms(file: string): Promise<void> {
  const installed = await Installation.withPanel();
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: 1600, height: 900 } });
    await page.goto((await installed.view([file, "--no-browser"])).url.href);
    const panel = new PanelDriver(page, page);
    await panel.showTab("Flame Graph");
    await panel.legend.waitFor();
    await panel.flame.press("ArrowUp");
    const times = { In: [] as Zoom[], Out: [] as Zoom[] };
    for (let round = 0; round < zooms; round++) {
      for (let row = 0; row < 3; row++) await panel.flame.press("ArrowUp");
      times.In.push(await timeKey(page, "Space"));
      times.Out.push(await timeKey(page, "Escape"));
    }
    printTable([
      ["Zoom in Chromium", `key to picture, median of ${zooms}`, "longest frame of all"],
      ...Object.entries(times).map(([title, all]) => [
        title,
        `${median(all.map(({ milliseconds }) => milliseconds)).toFixed(0)} ms`,
        `${Math.max(...all.map(({ longestFrame }) => longestFrame)).toFixed(0)} ms`,
      ]),
    ]);
  } finally {
    await browser.close();
    await installed.remove();
  }
}
