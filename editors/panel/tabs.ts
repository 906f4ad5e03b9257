import { button, element, uniqueId } from "./dom.js";

export interface Tab {
  title: string;
  element: HTMLElement;
}

/** A tab strip and its pages. Hidden pages stay laid out, so they keep their size and scroll position. */
export class Tabs<Page extends Tab> {
  readonly strip: HTMLElement;
  readonly pages = element("div", { class: "tab-pages" });
  private readonly entries: { page: Page; tab: HTMLButtonElement; holder: HTMLElement }[];
  private selected: Page;

  constructor(
    label: string,
    pages: [Page, ...Page[]],
    private readonly onChange: () => void,
  ) {
    this.strip = element("div", { class: "tabs", role: "tablist", "aria-label": label });
    this.entries = pages.map((page) => {
      const tab = button("tab", () => this.select(page), page.title);
      tab.id = uniqueId();
      tab.role = "tab";
      const holder = element(
        "div",
        { class: "tab-page", role: "tabpanel", id: uniqueId(), "aria-labelledby": tab.id },
        page.element,
      );
      tab.setAttribute("aria-controls", holder.id);
      this.strip.append(tab);
      this.pages.append(holder);
      return { page, tab, holder };
    });
    this.selected = pages[0];
    this.strip.addEventListener("keydown", (event) => this.onKey(event));
    this.render();
  }

  get current(): Page {
    return this.selected;
  }

  private select(page: Page): void {
    this.selected = page;
    this.render();
    this.onChange();
  }

  private onKey(event: KeyboardEvent): void {
    const index = this.entries.findIndex((entry) => entry.page === this.selected);
    const target = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
    const entry = target === undefined ? undefined : this.entries.at(target % this.entries.length);
    if (!entry) return;
    event.preventDefault();
    entry.tab.focus();
    this.select(entry.page);
  }

  private render(): void {
    for (const { page, tab, holder } of this.entries) {
      const isSelected = page === this.selected;
      tab.ariaSelected = String(isSelected);
      tab.tabIndex = isSelected ? 0 : -1;
      holder.inert = !isSelected;
    }
  }
}
