import type { MetricTotal, RankedTest, Ranking, SourceLine } from "../../../protocol/generated/messages.js";
import { comparedTotal, trendElement } from "../change.js";
import { iconButton } from "../controls.js";
import { button, element, setText } from "../dom.js";
import { formatCount, formatMeasured } from "../figures.js";
import { icon } from "../icons.js";
import { outcomeOf } from "../run/status.js";
import { fullLocation, printable, printableLines, shortLocation } from "../text.js";

export interface RankingActions {
  openRun(path: string): void;
  openSource: ((source: SourceLine) => void) | undefined;
  close(): void;
}

/** Those that a budget can limit. */
const rankedMetrics = ["alloc_space", "alloc_objects", "peak_space", "leak_space"];

/** Tests that were profiled together, in the daemon's order. It lies over the run on screen. */
export class RankingPage {
  private readonly heading = element("h1");
  private readonly problem = element("p", { class: "ranking-problem", role: "alert" });
  private readonly table = element("table");
  readonly element: HTMLElement;

  constructor(private readonly actions: RankingActions) {
    const close = iconButton("close", "Close the ranking", () => actions.close());
    this.element = element(
      "section",
      { class: "ranking", "aria-label": "Ranking", tabindex: "-1", hidden: "" },
      element("div", { class: "run-heading" }, this.heading, close),
      this.problem,
      element("div", { class: "ranking-rows" }, this.table),
    );
    this.element.addEventListener("keydown", (event) => event.key === "Escape" && actions.close());
  }

  fill({ rows }: Ranking): void {
    setText(this.heading, `${formatCount(rows.length)} ${rows.length === 1 ? "test" : "tests"}, by allocated bytes`);
    const known = rows.flatMap(({ totals }) => totals);
    const metrics = rankedMetrics.flatMap((name) => known.find((total) => total.name === name) ?? []);
    const titles = ["Test", ...metrics.map(({ label }) => printable(label))];
    this.table.replaceChildren(
      element("thead", {}, element("tr", {}, ...titles.map((title) => element("th", { scope: "col" }, title)))),
      element("tbody", {}, ...rows.map((row) => this.rowOf(row, metrics))),
    );
  }

  /** An empty text ends it. */
  showProblem(text: string): void {
    setText(this.problem, printableLines(text));
  }

  private rowOf(test: RankedTest, metrics: MetricTotal[]): HTMLElement {
    const { path, error, overruns } = test;
    const outcome = error ? ({ icon: "error", text: "Not profiled" } as const) : outcomeOf(test);
    // The row takes the click, and the button is there for the keyboard.
    const name = button("ranking-name", () => undefined, icon(outcome.icon), breakable(test.name));
    name.title = outcome.text;
    name.disabled = path === undefined;
    const problems = [...(error ? [error.cause] : []), ...overruns.map(({ text }) => `Over budget. ${text}`)];
    const about = element(
      "th",
      { scope: "row" },
      name,
      element("small", {}, ...test.lines.flatMap(({ source }) => (source ? [this.linkTo(source), " "] : []))),
      ...problems.map((text) => element("small", { class: "is-more" }, printableLines(text))),
    );
    const row = element("tr", {}, about, ...metrics.map((metric) => cellOf(test, metric)));
    row.addEventListener("click", ({ target }) => {
      if (path !== undefined && !(target instanceof Element && target.closest(".link"))) this.actions.openRun(path);
    });
    return row;
  }

  private linkTo(source: SourceLine): HTMLElement {
    const link = button("link", () => this.actions.openSource?.(source), shortLocation(source));
    link.title = fullLocation(source);
    link.disabled = !this.actions.openSource;
    return link;
  }
}

/** A name that wraps after its suite, and not within a word. */
function breakable(name: string): HTMLElement {
  const parts = printable(name).split(/(?<=[./])/);
  return element("span", {}, ...parts.flatMap((part) => [part, element("wbr")]));
}

function cellOf({ totals }: RankedTest, { name, unit }: MetricTotal): HTMLElement {
  const total = totals.find((each) => each.name === name);
  const cell = element("td", { class: total?.total ? "" : "is-nothing" }, formatMeasured(total?.total, unit, "exact"));
  if (total) cell.append(" ", trendElement(comparedTotal(total), unit, "exact"));
  return cell;
}
