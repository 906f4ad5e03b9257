import type { RunInfo, SizeRow, Sizes, SizesParams } from "../../../protocol/generated/messages.js";
import { element, setShare } from "../dom.js";
import { type Certainty, certaintyOf, formatCount, formatMeasured, formatPercent } from "../figures.js";
import { shortLocation } from "../text.js";
import type { Subject, ViewContext, ViewInput } from "../view.js";
import { ViewLoader } from "../view_loader.js";
import type { DetailsPage } from "./page.js";

/** A histogram of the sizes of the subject's blocks. */
export class SizesPage implements DetailsPage {
  readonly title = "Sizes";
  readonly element = element("div", { class: "sizes", role: "region", tabindex: "0", "aria-label": this.title });
  private readonly loader: ViewLoader<"heaplight/sizes">;
  private certainty: Certainty = "exact";

  constructor(private readonly context: ViewContext) {
    this.loader = new ViewLoader(context.host, (sizes, params) => this.onSizes(sizes, params), context.onError);
  }

  isOffered(run: RunInfo): boolean {
    return (run.knows?.sizes ?? false) && this.context.abilities.answers("heaplight/sizes");
  }

  show({ run, query }: ViewInput, subject: Subject | undefined): void {
    this.certainty = certaintyOf(run);
    const { hasDaemon } = this.context.abilities;
    const params: SizesParams = { run: run.run, query };
    if (subject?.type) params.query = { ...query, type: subject.type.key };
    else if (subject?.line && hasDaemon) params.line = subject.line;
    else if (subject?.path && hasDaemon) params.path = subject.path;
    else if (subject) params.query = { ...query, within: subject.frame.key };
    this.loader.load("heaplight/sizes", params, run.revision);
  }

  enter(): void {
    this.element.focus();
  }

  private onSizes({ rows }: Sizes, { line, path }: SizesParams): void {
    const scope = line ? `Only through ${shortLocation(line)}` : path ? "Only on the selected call path" : "";
    const titles = ["Size", "Objects", "Share", scope, "Bytes"].map((text) => element("th", { scope: "col" }, text));
    const head = element("thead", {}, element("tr", {}, ...titles));
    const table = element("table", {}, head, element("tbody", {}, ...rows.map((row) => this.rowOf(row))));
    this.element.replaceChildren(rows.length > 0 ? table : element("p", { class: "nothing" }, "No allocations."));
  }

  private rowOf({ min_bytes, max_bytes, objects, bytes, percent }: SizeRow): HTMLElement {
    const range = min_bytes === max_bytes ? [max_bytes] : [min_bytes, max_bytes];
    const bar = element("div", { class: "sizes-bar" });
    setShare(bar, percent);
    return element(
      "tr",
      { class: objects === 0 ? "is-nothing" : "" },
      element("th", { scope: "row" }, `${range.map(formatCount).join(" – ")} B`),
      element("td", {}, formatMeasured(objects, "count", this.certainty)),
      element("td", {}, formatPercent(percent)),
      element("td", { class: "sizes-plot" }, bar),
      element("td", {}, formatMeasured(bytes, "bytes", this.certainty)),
    );
  }
}
