import type { RunInfo } from "../../../protocol/generated/messages.js";
import { iconButton } from "../controls.js";
import { element, setText } from "../dom.js";
import { failureOf, Placeholder } from "../placeholder.js";
import { Tabs } from "../tabs.js";
import { printable } from "../text.js";
import type { Subject, ViewContext, ViewInput } from "../view.js";
import { ListingPage } from "./listing_page.js";
import type { DetailsPage } from "./page.js";
import { PeekPage } from "./peek_page.js";
import { SizesPage } from "./sizes_page.js";
import { allocatedTypesPage, backTracesPage, mergedCalleesPage } from "./table_pages.js";

/** All that there is to say about the function or type that is selected, in whichever view. */
export class DetailsPane {
  readonly element: HTMLElement;
  private readonly pages: [DetailsPage, ...DetailsPage[]];
  private readonly backTraces: DetailsPage;
  private readonly source: DetailsPage;
  private readonly tabs: Tabs<DetailsPage>;
  private readonly caption = element("span", { class: "details-subject" });
  private readonly placeholder = new Placeholder();
  private shown: { input: ViewInput; subject: Subject | undefined } | undefined;

  constructor(
    private readonly outer: Omit<ViewContext, "onError">,
    onClose: () => void,
  ) {
    const context = { ...outer, onError: (error: unknown) => this.showFailure(error) };
    this.backTraces = backTracesPage(context);
    this.source = new ListingPage(context, "Source");
    this.pages = [
      this.backTraces,
      mergedCalleesPage(context),
      new PeekPage(context),
      this.source,
      new ListingPage(context, "Disassembly"),
      allocatedTypesPage(context),
      new SizesPage(context),
    ];
    this.tabs = new Tabs("Details", this.pages, () => {
      outer.onSelect(undefined);
      this.render();
    });
    const close = iconButton("close", "Hide the details", onClose);
    const bar = element("div", { class: "details-bar" }, this.tabs.strip, this.caption, close);
    const body = element("div", { class: "panel-body" }, this.tabs.pages, this.placeholder.element);
    this.element = element("section", { class: "details", "aria-label": "Details", hidden: "" }, bar, body);
  }

  isOffered(run: RunInfo): boolean {
    return this.pages.some((page) => page.isOffered(run, "function"));
  }

  hasSource(run: RunInfo): boolean {
    return this.source.isOffered(run, "function");
  }

  turnTo(page: "source" | "backTraces"): void {
    this.tabs.turnTo(this[page]);
  }

  /** The text filter found the subject, and would only hide its neighbours. */
  show({ run, query }: ViewInput, subject: Subject | undefined): void {
    if (keyOf(subject) !== keyOf(this.shown?.subject)) this.outer.onSelect(undefined);
    this.shown = { input: { run, query: { ...query, filter: undefined } }, subject };
    this.render();
  }

  enter(): void {
    this.tabs.current.enter();
  }

  private render(): void {
    if (!this.shown) return;
    const { input, subject } = this.shown;
    const about = subject ? (subject.type ? "type" : "function") : "all";
    const hasPage = this.tabs.offer((page) => page.isOffered(input.run, about));
    const label = subject ? printable((subject.frame ?? subject.type).label) : "all allocations";
    setText(this.caption, hasPage ? `of ${label}` : "");
    this.caption.title = this.caption.textContent;
    this.placeholder.show(hasPage ? undefined : { icon: "details", heading: "Select a function" });
    this.tabs.pages.inert = !hasPage;
    if (hasPage) this.tabs.current.show(input, subject);
  }

  private showFailure(error: unknown): void {
    this.placeholder.show(failureOf(error, () => this.render()));
    this.tabs.pages.inert = true;
  }
}

function keyOf(subject: Subject | undefined): string | undefined {
  return (subject?.frame ?? subject?.type)?.key;
}
