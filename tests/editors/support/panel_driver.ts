// Uses the panel as a person does, wherever it is shown.

import assert from "node:assert/strict";

import type { FrameLocator, Locator, Page } from "playwright-core";

import { eventually } from "./eventually.js";

/** The tabs within the Functions tab. */
const arrangements = ["Method List", "Top", "By Module", "Lines"];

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

  get legend(): Locator {
    return this.root.locator(".flame-legend");
  }

  get baseline(): Locator {
    return this.root.getByRole("combobox", { name: "Baseline" });
  }

  get notes(): Locator {
    return this.header.getByRole("list", { name: "Notes" });
  }

  get header(): Locator {
    return this.root.locator(".run-header");
  }

  get status(): Locator {
    return this.header.getByRole("status");
  }

  get placeholder(): Locator {
    return this.root.locator("main > .placeholder");
  }

  get search(): Locator {
    return this.root.getByRole("searchbox");
  }

  get chips(): Locator {
    return this.root.locator(".chips");
  }

  get timeline(): Locator {
    return this.root.getByRole("application", { name: "Timeline" });
  }

  get graph(): Locator {
    return this.root.getByRole("listbox", { name: "Call graph" });
  }

  button(name: string | RegExp): Locator {
    return this.root.getByRole("button", { name, exact: true });
  }

  tab(name: string): Locator {
    return this.root.getByRole("tab", { name, exact: true });
  }

  checkbox(name: string): Locator {
    return this.root.getByRole("checkbox", { name, exact: true });
  }

  region(name: string): Locator {
    return this.root.getByRole("region", { name, exact: true });
  }

  menu(name: string): Locator {
    return this.root.getByRole("group", { name, exact: true });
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
    if (arrangements.includes(name)) await this.tab("Functions").click();
    await this.tab(name).click();
  }

  async expectTab(name: string): Promise<void> {
    await this.root.getByRole("tab", { name, exact: true, selected: true }).waitFor();
  }

  /** Clicks the name in the first row of a table that holds `text`. */
  async selectRow(table: string, text: string | RegExp): Promise<void> {
    await this.rows(table).filter({ hasText: text }).first().locator(".function-name").click();
  }

  async chooseMetric(name: string): Promise<void> {
    await this.root.getByRole("combobox", { name: "Metric" }).selectOption(name);
  }

  async expectSelectedBlock(label: RegExp): Promise<void> {
    await eventually(async () => assert.match((await this.selectedBlock.getAttribute("aria-label")) ?? "", label));
  }

  /** Selects a block by searching for it, and returns its middle. A canvas has no elements to find it by. */
  async findBlock(name: string): Promise<{ x: number; y: number }> {
    await this.showTab("Flame Graph");
    await this.search.fill(name);
    await this.search.press("Enter");
    await this.expectSelectedBlock(new RegExp(name));
    await this.search.fill("");
    await this.legend.waitFor();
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
