// Uses VS Code's workbench as a person does. All knowledge of its markup is here.

import assert from "node:assert/strict";
import { basename, dirname, join } from "node:path";

import type { Locator, Page } from "playwright-core";

import { eventually, expectText } from "../editors/support/eventually.js";
import { PanelDriver } from "../editors/support/panel_driver.js";

export class Workbench {
  readonly panel: PanelDriver;

  constructor(
    readonly page: Page,
    private readonly screenshots: string,
  ) {
    this.panel = new PanelDriver(page.frameLocator("iframe.webview").frameLocator("#active-frame"), page);
  }

  /** The first editor group, where the code belongs. */
  get code(): Locator {
    return this.page.locator(".editor-group-container").first();
  }

  get statusBar(): Locator {
    return this.page.locator(".part.statusbar");
  }

  get output(): Locator {
    return this.page.locator(".part.panel .output-view .view-lines");
  }

  get quickInput(): Locator {
    return this.page.locator(".quick-input-widget");
  }

  get hover(): Locator {
    return this.page.locator(".monaco-hover:visible");
  }

  /** The wavy lines under warnings and errors. */
  get squiggles(): Locator {
    return this.code.locator(".squiggly-warning, .squiggly-error");
  }

  get lenses(): Locator {
    return this.code.locator(".codelens-decoration");
  }

  /** A line on screen, whose text takes in its inlay hint. */
  codeLine(text: string | RegExp): Locator {
    return this.code.locator(".view-line", { hasText: text });
  }

  lineNumber(line: number): Locator {
    return this.code.locator(".line-numbers", { hasText: new RegExp(`^${line}$`) });
  }

  notification(text: string | RegExp): Locator {
    return this.page.locator(".notification-toast", { hasText: text });
  }

  explorerEntry(name: string): Locator {
    return this.page.locator(".explorer-folders-view").getByRole("treeitem", { name });
  }

  /** Answers a question that takes text. */
  async answer(text: string): Promise<void> {
    await this.quickInput.getByText("to confirm").waitFor();
    await this.quickInput.locator("input[type=text]").fill(text);
    await this.page.keyboard.press("Enter");
  }

  async pick(text: string | RegExp): Promise<void> {
    await this.quickInputEntry(text).click();
  }

  async runCommand(title: string): Promise<void> {
    await this.pickInPalette(`>${title}`, title);
  }

  /** `path` is as much of its end as tells the file from others. */
  async openFile(path: string, line: number): Promise<void> {
    const name = basename(path);
    await this.runCommand("View: Focus First Editor Group");
    await this.pickInPalette(`${path}:${line}`, name);
    await this.expectCursor(name, line);
  }

  /** Types over a line, and keeps its indentation. */
  async replaceLine(file: string, line: number, text: string): Promise<void> {
    await this.openFile(file, line);
    await this.expectKeyboardInCode();
    for (const key of ["End", "Shift+Home"]) await this.page.keyboard.press(key);
    await this.page.keyboard.insertText(text);
  }

  async save(): Promise<void> {
    await this.code.locator(".tab.active.dirty").waitFor();
    await this.page.keyboard.press("Control+s");
    await this.code.locator(".tab.active:not(.dirty)").waitFor();
  }

  async expectCursor(file: string, line: number): Promise<void> {
    await expectText(this.code.locator(".tab.active .label-name"), file);
    await expectText(this.code.locator(".active-line-number"), String(line));
  }

  async expectKeyboardInCode(): Promise<void> {
    await this.code.locator(".monaco-editor.focused").waitFor();
  }

  /** The test icon on a line. Icons are not children of their lines, so it is found by position. */
  gutterIcon(line: number): Promise<Locator> {
    return eventually(async () => {
      const number = await this.lineNumber(line).boundingBox();
      for (const icon of await this.code.locator(".testing-run-glyph").all()) {
        const box = await icon.boundingBox({ timeout: 1000 });
        if (box && number && Math.abs(box.y - number.y) < number.height / 2) return icon;
      }
      assert.fail(`Line ${line} has no test icon.`);
    });
  }

  /** The icons of lines on which several controllers have a test. */
  get sharedGutterIcons(): Locator {
    return this.code.locator(".testing-run-glyph.codicon-testing-run-all-icon");
  }

  /** Opens the progress that is in the status bar, and cancels it. */
  async cancelProgress(title: string): Promise<void> {
    await this.statusBar.getByText(title).click();
    const entry = this.page.locator(".notification-list-item:visible", { hasText: title });
    await entry.getByRole("button", { name: "Cancel" }).click();
  }

  /** Answers the file dialog. */
  async chooseFile(path: string): Promise<void> {
    const input = this.quickInput.locator("input[type=text]");
    // The dialog writes its first folder into the box once it has listed it.
    await this.quickInputEntry("..").waitFor();
    await input.fill(`${dirname(path)}/`);
    await this.pick(basename(path));
  }

  async openGutterMenu(line: number, entry: string): Promise<Locator> {
    await (await this.gutterIcon(line)).click({ button: "right" });
    return this.menuItem(entry);
  }

  /** Points at an entry of the menu that is open. */
  async menuItem(name: string): Promise<Locator> {
    const item = this.page.getByRole("menuitem", { name });
    await item.hover();
    return item;
  }

  /** A menu ignores clicks for a moment after it opens, and says nothing when that is over. */
  async choose(item: Locator): Promise<void> {
    await eventually(async () => {
      if (await item.isVisible()) await item.click({ timeout: 2000 });
      await item.waitFor({ state: "hidden", timeout: 500 });
    });
  }

  async screenshot(name: string): Promise<void> {
    // The canvas is painted in the frame after a change.
    await this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
    await this.page.screenshot({ path: join(this.screenshots, `${name}.png`) });
  }

  private quickInputEntry(text: string | RegExp): Locator {
    return this.quickInput.locator(".monaco-list-row", { hasText: text }).first();
  }

  private async pickInPalette(typed: string, entry: string): Promise<void> {
    // A key pressed while the workbench is still starting is lost, and the palette closes if the focus moves late.
    await eventually(async () => {
      await this.page.keyboard.press("F1");
      await this.quickInput.locator("input[type=text]").fill(typed, { timeout: 2000 });
      await this.quickInputEntry(entry).click({ timeout: 15_000 });
    });
  }
}
