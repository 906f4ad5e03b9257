// Uses the panel as a person does, wherever it is shown.

import assert from "node:assert/strict";

import type { FrameLocator, Locator, Page } from "playwright-core";

import { eventually } from "./eventually.js";

export class PanelDriver {
  constructor(
    readonly root: Page | FrameLocator,
    private readonly page: Page,
  ) {}

  get flame(): Locator {
    return this.root.getByRole("tree", { name: "Flame graph" });
  }

  /** Covers the flame's selected block. */
  get selectedBlock(): Locator {
    return this.flame.getByRole("treeitem");
  }

  get hoverCard(): Locator {
    return this.root.getByRole("tooltip");
  }

  get header(): Locator {
    return this.root.locator(".run-header");
  }

  get status(): Locator {
    return this.header.getByRole("status");
  }

  get placeholder(): Locator {
    return this.root.locator(".placeholder");
  }

  get search(): Locator {
    return this.root.getByRole("searchbox");
  }

  button(name: string | RegExp): Locator {
    return this.root.getByRole("button", { name, exact: true });
  }

  total(label: string): Locator {
    return this.root.locator(".totals div", { hasText: label }).locator("dd");
  }

  table(name: string): Locator {
    return this.root.locator(`.table[aria-label="${name}"]`);
  }

  rows(table: string): Locator {
    return this.table(table).locator(".table-row:visible");
  }

  selectedRow(table: string): Locator {
    return this.table(table).locator('.table-row[aria-selected="true"]');
  }

  async showTab(name: string): Promise<void> {
    await this.root.getByRole("tab", { name }).click();
  }

  async chooseMetric(name: string): Promise<void> {
    await this.root.getByRole("combobox", { name: "Metric" }).selectOption(name);
  }

  async expectSelectedBlock(label: RegExp): Promise<void> {
    await eventually(async () => assert.match((await this.selectedBlock.getAttribute("aria-label")) ?? "", label));
  }

  /** Selects a block by searching for it, and returns its middle. A canvas has no elements to find it by. */
  async findBlock(name: string): Promise<{ x: number; y: number }> {
    await this.search.fill(name);
    await this.search.press("Enter");
    await this.expectSelectedBlock(new RegExp(name));
    await this.search.fill("");
    await this.root.getByText("Your code").waitFor();
    const box = await this.selectedBlock.boundingBox();
    assert.ok(box);
    return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  }

  async hoverBlock(name: string): Promise<{ x: number; y: number }> {
    const point = await this.findBlock(name);
    await this.page.mouse.move(point.x, point.y, { steps: 2 });
    return point;
  }
}
