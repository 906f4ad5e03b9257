// The query that every view shares, and what of it carries over from one run to the next.

import type { Query, RunInfo } from "../../../protocol/generated/messages.js";
import { metricOf } from "../figures.js";
import { hasStacks, isLeakMetric } from "../run/status.js";
import type { Services } from "../view.js";
import { BaselineChoice } from "./baseline_choice.js";

export interface TimeRange {
  fromMs: number;
  toMs: number;
}

interface Named {
  key: string;
  label: string;
}

/** What leaves part of the profile out of every view. */
export interface Narrowing {
  thread?: number;
  range?: TimeRange;
  type?: Named;
  within?: Named;
}

export type Switch = "just_my_code" | "show_native_code";

export class QueryState {
  narrowing: Narrowing = {};
  readonly baseline: BaselineChoice;
  private filter = "";
  private hostMetric: string | undefined;
  private run: RunInfo | undefined;

  constructor(
    private readonly services: Services,
    private readonly onChange: () => void,
  ) {
    this.hostMetric = services.host.initialMetric;
    this.baseline = new BaselineChoice(services, onChange);
  }

  /** Threads and times belong to one run. Types and functions also mean something in the next run of its test. */
  follow(run: RunInfo, runs: RunInfo[]): void {
    const { type, within } = this.narrowing;
    if (run.title !== this.run?.title) this.narrowing = {};
    else if (run.run !== this.run.run) this.narrowing = { type, within };
    this.run = run;
    this.baseline.follow(run, runs, this.narrowing.range !== undefined);
  }

  /** Holds only what the run and the host both take. */
  queryFor(run: RunInfo): Query {
    const { thread, range, type, within } = this.narrowing;
    const metric = this.hostMetric ?? this.services.choices.text(metricChoice(run));
    const wanted: Query = {
      metric: metricOf(run, { metric })?.name,
      filter: this.filter || undefined,
      from_ms: range?.fromMs,
      to_ms: range?.toMs,
      thread,
      type: type?.key,
      within: within?.key,
      just_my_code: this.isOn("just_my_code") || undefined,
      show_native_code: this.isOn("show_native_code") ? undefined : false,
      baseline: this.baseline.value,
    };
    const parts = Object.entries(wanted) as [keyof Query, unknown][];
    return Object.fromEntries(parts.filter(([part, value]) => value !== undefined && this.isOffered(part, run)));
  }

  isOffered(part: keyof Query, run: RunInfo): boolean {
    const { knows, threads = [] } = run;
    const isKnown: Partial<Record<keyof Query, boolean>> = {
      from_ms: knows?.time_ranges ?? false,
      to_ms: knows?.time_ranges ?? false,
      thread: threads.length > 1,
      type: knows?.types ?? false,
      show_native_code: knows?.native_code ?? false,
    };
    return (isKnown[part] ?? hasStacks(run)) && this.services.abilities.takes(part);
  }

  isOn(name: Switch): boolean {
    return this.services.choices.flag(name) ?? name === "show_native_code";
  }

  turn(name: Switch, isOn: boolean): void {
    this.services.choices.set(name, isOn);
    this.onChange();
  }

  setMetric(metric: string): void {
    this.hostMetric = undefined;
    if (this.run) this.services.choices.set(metricChoice(this.run), metric);
    this.onChange();
  }

  setFilter(filter: string): void {
    this.filter = filter.trim();
    this.onChange();
  }

  narrow(change: Narrowing): void {
    this.narrowing = { ...this.narrowing, ...change };
    this.onChange();
  }
}

/** One choice for each kind of profile, so that an imported one first opens on its own default. */
function metricChoice(run: RunInfo): string {
  // What is lost is known only at a run's end, which must not change the choice.
  return `metric.${run.totals.flatMap(({ name }) => (isLeakMetric(name) ? [] : name)).join()}`;
}
