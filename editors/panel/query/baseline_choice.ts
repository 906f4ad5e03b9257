import type { Baseline, RunInfo } from "../../../protocol/generated/messages.js";
import { element, setOptions } from "../dom.js";
import { formatMoment } from "../figures.js";
import { hasStacks, isActive } from "../run/status.js";
import { printable } from "../text.js";
import type { Services } from "../view.js";
import { ViewLoader } from "../view_loader.js";

type Comparison = Pick<Baseline, "totals" | "notes">;

/** The baseline that is the run itself, as it was at the start of the time range. */
export const rangeStart = "range_start";

const kindNames = { previous: "the previous run", pinned: "the pinned run" };
/** Such a run is compared only at the user's wish, since all that it did not get to would seem to be gone. */
const cutShortResults: RunInfo["result"][] = ["stopped", "crashed", "skipped"];
const noComparison: Comparison = { totals: [], notes: [] };

/** Which run the one on screen is compared with, the list that chooses it, and how the two differ as wholes. */
export class BaselineChoice {
  readonly element = element("select", { class: "baseline", "aria-label": "Baseline" });
  /** As a query names it. Undefined while there is none. */
  value: string | undefined;
  private run: RunInfo | undefined;
  /** It lasts for the runs of one test. Without it, the run's first baseline is taken, as the hints do. */
  private wanted: string | undefined;
  /** A run knows how it differs from its stored baselines. For any other, the daemon is asked. */
  private readonly loader: ViewLoader<"heaplight/summary">;
  private asked: { run: string; baseline: string | undefined; comparison: Comparison } | undefined;

  constructor(
    private readonly services: Services,
    private readonly onChange: () => void,
  ) {
    this.wanted = services.host.initialBaseline;
    this.loader = new ViewLoader(
      services.host,
      ({ totals, baseline_notes = [] }, { run, query }) => {
        this.asked = { run, baseline: query?.baseline, comparison: { totals, notes: baseline_notes } };
        onChange();
      },
      // The view on screen asks about the same baseline, and shows the error.
      () => undefined,
    );
    this.element.addEventListener("change", () => this.choose(this.element.value));
  }

  get comparison(): Comparison {
    const { run, value, asked } = this;
    // The header's totals are those of the whole run, which a change within a range is no part of.
    if (value === undefined || value === rangeStart) return noComparison;
    const isAnswered = asked?.run === run?.run && asked?.baseline === value;
    return this.stored ?? (isAnswered ? asked.comparison : noComparison);
  }

  /** Empty for none. That is remembered, since it is a way of working and not a fact about one test. */
  choose(baseline: string): void {
    this.wanted = baseline || undefined;
    if (![baseline, this.value].includes(rangeStart)) this.services.choices.set("compare", baseline !== "");
    this.onChange();
  }

  follow(run: RunInfo, runs: RunInfo[], hasRange: boolean): void {
    if ((this.run && run.title !== this.run.title) || (this.wanted === rangeStart && !hasRange))
      this.wanted = undefined;
    this.run = run;
    // Part of a run would look like an improvement on a whole one.
    const compares = this.services.abilities.takes("baseline") && hasStacks(run);
    const options = compares && isWhole(run) ? optionsFor(run, runs) : [];
    if (compares && hasRange) options.push({ value: rangeStart, text: "Against the range's start" });
    const isCutShort = run.state !== "finished" || cutShortResults.includes(run.result);
    const usual = !isCutShort && (this.services.choices.flag("compare") ?? true) ? run.baselines?.[0]?.kind : undefined;
    this.value = [this.wanted, usual].find((each) => options.some(({ value }) => value === each));

    this.element.hidden = options.length === 0;
    setOptions(this.element, [{ value: "", text: "No baseline" }, ...options], this.value ?? "");
    const { stored } = this;
    this.element.title = stored ? `Compared with the run of ${formatMoment(stored.start_unix_ms)}` : "Compare with";
    if (this.value === undefined || this.value === rangeStart || stored) return;
    this.loader.load("heaplight/summary", { run: run.run, query: { baseline: this.value } }, run.revision);
  }

  private get stored(): Baseline | undefined {
    return this.run?.baselines?.find(({ kind }) => kind === this.value);
  }
}

function isWhole(run: RunInfo): boolean {
  return !isActive(run) && run.totals.length > 0 && hasStacks(run);
}

function optionsFor(run: RunInfo, runs: RunInfo[]): { value: string; text: string }[] {
  const others = runs.filter((other) => other.run !== run.run && isWhole(other));
  return [
    ...(run.baselines ?? []).map(({ kind }) => ({ value: kind, text: `Against ${kindNames[kind]}` })),
    ...others.map((other) => ({ value: other.run, text: `Against run ${other.run} · ${printable(other.title)}` })),
  ];
}
