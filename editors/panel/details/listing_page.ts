import type { Listing, ListingLine, ListingRow, RunInfo } from "../../../protocol/generated/messages.js";
import { button, element, setShare } from "../dom.js";
import { measurerOf } from "../figures.js";
import { noteElement } from "../note.js";
import { fullLocation, printable, shortLocation } from "../text.js";
import type { Subject, ViewContext, ViewInput } from "../view.js";
import { ViewLoader } from "../view_loader.js";
import type { DetailsPage } from "./page.js";

const kinds = {
  Source: { method: "heaplight/source", needs: "lines", place: "Line" },
  Disassembly: { method: "heaplight/disasm", needs: "machine_code", place: "Address" },
} as const;

/** A function's source or machine code, with the cost of each line beside it. */
export class ListingPage implements DetailsPage {
  readonly element: HTMLElement;
  private readonly loader: ViewLoader<(typeof kinds)[keyof typeof kinds]["method"]>;
  private shown: { input: ViewInput; subject: Subject | undefined; listing?: Listing } | undefined;
  /** The function and line that the scroll position was chosen for. */
  private scrolledFor = "";

  constructor(
    private readonly context: ViewContext,
    readonly title: keyof typeof kinds,
  ) {
    this.element = element("div", { class: "listing", role: "region", tabindex: "0", "aria-label": title });
    this.loader = new ViewLoader(context.host, (listing) => this.onListing(listing), context.onError);
  }

  isOffered(run: RunInfo, about: string): boolean {
    const { method, needs } = kinds[this.title];
    return about === "function" && (run.knows?.[needs] ?? false) && this.context.abilities.answers(method);
  }

  show(input: ViewInput, subject: Subject | undefined): void {
    const before = this.shown;
    const listing = before?.subject?.frame?.key === subject?.frame?.key ? before?.listing : undefined;
    this.shown = { input, subject, listing };
    // Another line of the same function needs no request.
    if (listing && this.place !== this.scrolledFor) this.onListing(listing);
    const { run, query } = input;
    this.loader.load(kinds[this.title].method, { run: run.run, query, function: subject?.frame?.key }, run.revision);
  }

  enter(): void {
    this.element.focus();
  }

  private get place(): string {
    const frame = this.shown?.subject?.frame;
    return JSON.stringify([frame?.key, frame?.source]);
  }

  private onListing(listing: Listing): void {
    if (!this.shown) return;
    this.shown.listing = listing;
    const measure = measurerOf(this.shown.input.run, listing.metric);
    const parts = listing.rows.flatMap((row) => [
      ...(row.problem ? [element("ul", { class: "notes" }, noteElement(row.problem))] : []),
      ...(row.lines.length > 0 ? [this.tableOf(row, measure)] : []),
    ]);
    const hadKeyboard = this.element.contains(document.activeElement);
    const nothing = element("p", { class: "nothing" }, `This frame has no ${this.title.toLowerCase()}.`);
    this.element.replaceChildren(...(parts.length > 0 ? parts : [nothing]));
    if (hadKeyboard) this.enter();
    if (this.place === this.scrolledFor) return;
    this.scrolledFor = this.place;
    const line = this.element.querySelector(".is-current.has-cost") ?? this.element.querySelector(".has-cost");
    const top = (line ?? this.element).getBoundingClientRect().top - this.element.getBoundingClientRect().top;
    this.element.scrollTop = line ? this.element.scrollTop + top - this.element.clientHeight / 2 : 0;
  }

  private tableOf(row: ListingRow, measure: (value: number) => string): HTMLElement {
    const current = this.shown?.subject?.frame?.source;
    const isMachineCode = this.title === "Disassembly";
    const titles = ["Self", "Total", kinds[this.title].place, ""].map((text) => element("th", { scope: "col" }, text));
    const lines = row.lines.map((line, index) => {
      const cost = (value: number) => element("td", { class: "listing-cost" }, value === 0 ? "" : measure(value));
      const total = cost(line.total);
      setShare(total, line.percent);
      const code = element("td", { class: "listing-code" }, printable(line.text.replaceAll("\t", "    ")));
      const before = row.lines[index - 1]?.source;
      const startsLine = line.source?.line !== before?.line || line.source?.file !== before?.file;
      if (isMachineCode && line.source && startsLine) code.append(element("small", {}, shortLocation(line.source)));
      code.append(...(line.remarks ?? []).map((text) => element("p", { class: "listing-remark" }, printable(text))));
      const node = element("tr", {}, cost(line.self), total, this.placeOf(line), code);
      node.classList.toggle("is-caption", isMachineCode && !line.address);
      node.classList.toggle("has-cost", line.total !== 0);
      node.classList.toggle("is-current", line.source?.line === current?.line && line.source?.file === current?.file);
      return node;
    });
    const body = element("tbody");
    for (const line of lines) body.append(line);
    return element("table", {}, element("thead", {}, element("tr", {}, ...titles)), body);
  }

  private placeOf({ address, source, total }: ListingLine): HTMLElement {
    const { host, abilities } = this.context;
    const text = printable(address ?? String(source?.line ?? ""));
    if (!source || !abilities.hasEditor) return element("td", { class: "listing-place" }, text);
    const link = button("link", () => host.openSource?.(source, "reveal"), text);
    link.title = `Open ${fullLocation(source)}`;
    // Tab goes from one cost to the next, and not through every line.
    link.tabIndex = total === 0 ? -1 : 0;
    return element("td", { class: "listing-place" }, link);
  }
}
