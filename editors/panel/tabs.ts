import { button, element, uniqueId } from "./dom.js";

export interface Tab {
  title: string;
  element: HTMLElement;
}

interface Entry<Page> {
  page: Page;
  tab: HTMLButtonElement;
  holder: HTMLElement;
}

/** A tab strip and its pages. Hidden pages stay laid out, so they keep their size and scroll position. */
export class Tabs<Page extends Tab> {
  readonly strip: HTMLElement;
  readonly pages = element("div", { class: "tab-pages" });
  private readonly entries: Entry<Page>[];
  private wanted: Page;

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
    this.wanted = pages[0];
    this.strip.addEventListener("keydown", (event) => this.onKey(event));
    this.render();
  }

  get current(): Page {
    const { offered, wanted } = this;
    return offered.some(({ page }) => page === wanted) ? wanted : (offered[0]?.page ?? wanted);
  }

  /** Changes the page without calling `onChange`. */
  turnTo(page: Page): void {
    this.wanted = page;
    this.render();
  }

  /** Hides the other tabs. The user's page comes back once it is offered again. Returns whether any is left. */
  offer(isOffered: (page: Page) => boolean): boolean {
    for (const { page, tab } of this.entries) tab.hidden = !isOffered(page);
    this.render();
    return this.offered.length > 0;
  }

  private get offered(): Entry<Page>[] {
    return this.entries.filter(({ tab }) => !tab.hidden);
  }

  private select(page: Page): void {
    this.turnTo(page);
    this.onChange();
  }

  private onKey(event: KeyboardEvent): void {
    const { offered, current } = this;
    const index = offered.findIndex((entry) => entry.page === current);
    const target = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
    const entry = target === undefined ? undefined : offered.at(target % offered.length);
    if (!entry) return;
    event.preventDefault();
    entry.tab.focus();
    this.select(entry.page);
  }

  private render(): void {
    for (const { page, tab, holder } of this.entries) {
      const isSelected = page === this.current;
      tab.ariaSelected = String(isSelected);
      tab.tabIndex = isSelected ? 0 : -1;
      holder.inert = !isSelected;
    }
  }
}
