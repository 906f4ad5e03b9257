import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";

import type { Locator } from "playwright-core";

/** Long enough for a busy machine. A passing test never waits it out. */
export const patienceMs = 60_000;

/** Repeats `check` until it does not throw, and fails with its last error. */
export async function eventually<Result>(check: () => Result | Promise<Result>): Promise<Result> {
  const deadline = Date.now() + patienceMs;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await setTimeout(40);
    }
  }
}

/** An element's visible text, with each run of white space as one space. */
export async function textOf(locator: Locator): Promise<string> {
  return (await locator.innerText()).replace(/\s+/g, " ").trim();
}

export async function expectText(locator: Locator, expected: string | RegExp): Promise<void> {
  await eventually(async () => {
    const text = await textOf(locator);
    if (typeof expected === "string") assert.equal(text, expected);
    else assert.match(text, expected);
  });
}
