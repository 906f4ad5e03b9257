// What a browser tab has around the panel: a title, a line for trouble, and the theme's switch.

import { button, element, setText } from "../panel/dom.js";
import type { Host } from "../panel/host.js";
import { mountPanel } from "../panel/panel.js";
import { printable } from "../panel/text.js";
import { BrowserTheme } from "./theme.js";

export class Page {
  private readonly theme = new BrowserTheme();
  private readonly trouble = element("p", { class: "page-trouble", role: "alert" });
  private readonly themeSwitch = button("action theme-switch", () => this.theme.toggle());
  private readonly content = element("div", { class: "page-content" });

  constructor() {
    const name = element("span", { class: "page-name" }, "Heaplight");
    document.body.append(element("div", { class: "page-bar" }, name, this.trouble, this.themeSwitch), this.content);
    this.theme.onChange(() => this.showTheme());
    this.showTheme();
  }

  showPanel(title: string, host: Omit<Host, "theme" | "onNotification">): void {
    document.title = `${printable(title)} · Heaplight`;
    // A stored profile never changes, so there is nothing to be told of.
    mountPanel(this.content, { ...host, theme: this.theme, onNotification: () => undefined, canRunTests: false });
  }

  /** An empty text ends it. */
  showTrouble(text: string): void {
    setText(this.trouble, text);
  }

  private showTheme(): void {
    document.documentElement.dataset.theme = this.theme.kind();
    setText(this.themeSwitch, this.theme.kind() === "dark" ? "Light Theme" : "Dark Theme");
  }
}
