import type { RunInfo } from "../../../protocol/generated/messages.js";
import type { Host, Notice } from "../host.js";
import { isActive } from "./status.js";

/** `started`: a test began. `opened`: the user asked for a stored profile. `found`: it was there before the panel. */
export type Arrival = "started" | "opened" | "found";

/** A re-run that goes on for longer than this is watched as it grows. */
const longRunMs = 2000;

/**
 * The daemon's runs, and the one on screen. A run that the user starts takes the screen. One that a save starts only
 * replaces a run of its own test, and only once it has something to show.
 */
export class RunList {
  /** Newest first. */
  runs: RunInfo[] = [];
  isLoaded = false;
  /** Why a run took the screen, until `takeArrival` asks. */
  private arrival: Arrival | undefined = "found";
  private currentId: string | undefined;
  /** Rises with each daemon, so that a reply from an earlier one is dropped. */
  private connection = 0;
  /** How many stored runs are being opened. Their notices must not take the screen. */
  private opening = 0;
  /** The runs whose last notice is still to come. The daemon's list may show one as ended before that. */
  private readonly underWay = new Set<string>();

  constructor(
    private readonly host: Pick<Host, "request" | "onNotification" | "initialBaseline">,
    private readonly onChange: () => void,
    private readonly onError: (error: unknown) => void,
  ) {
    host.onNotification((notice) => this.onNotice(notice));
  }

  get current(): RunInfo | undefined {
    return (
      this.runs.find((run) => run.run === this.currentId) ??
      this.runs.find((run) => !isHeldBack(run) && run.run !== this.host.initialBaseline) ??
      this.runs[0]
    );
  }

  /** The latest re-run of the test on screen, while it has nothing to show. */
  get rerun(): RunInfo | undefined {
    const { current } = this;
    const latest = current?.test_id === undefined ? undefined : this.runs.find((run) => isOfSameTest(run, current));
    return latest && latest !== current && isHeldBack(latest) ? latest : undefined;
  }

  /** Without the re-runs that have nothing to show, of which quick saves leave many. */
  get offered(): RunInfo[] {
    const { current } = this;
    return this.runs.filter((run) => run === current || !isHeldBack(run));
  }

  takeArrival(): Arrival | undefined {
    const { arrival } = this;
    this.arrival = undefined;
    return arrival;
  }

  select(id: string, arrival?: Arrival): void {
    this.currentId = id;
    this.arrival = arrival ?? this.arrival;
    this.onChange();
    if (this.current?.run !== id) void this.load();
  }

  /** Adds a stored run to the list, and returns its id. What is on screen stays. */
  async open(path: string): Promise<string> {
    this.opening++;
    try {
      const run = await this.host.request("heaplight/open", { path });
      this.update(run);
      return run.run;
    } finally {
      this.opening--;
    }
  }

  /** Fetches the daemon's list, after opening a stored run if one is named. */
  async load(path?: string): Promise<void> {
    const connection = this.connection;
    const known = new Set(this.runs.map((run) => run.run));
    try {
      if (path !== undefined) await this.host.request("heaplight/open", { path });
      const { runs } = await this.host.request("heaplight/runs", undefined);
      if (connection !== this.connection) return;
      // Notices that overtook this reply are at least as new as it is.
      const heard = new Map(this.runs.map((run) => [run.run, run]));
      const listed = new Set(runs.map((run) => run.run));
      this.runs = [
        ...this.runs.filter((run) => !listed.has(run.run) && !known.has(run.run)),
        ...runs.map((run) => newer(run, heard.get(run.run))),
      ];
      this.isLoaded = true;
      this.onChange();
    } catch (error) {
      if (connection === this.connection) this.onError(error);
    }
  }

  private onNotice(notice: Notice): void {
    switch (notice.method) {
      case "heaplight/runUpdated":
        this.update(notice.params);
        break;
      case "host/showRun":
        this.select(notice.params.run, "opened");
        break;
      case "host/reconnected":
        this.recover();
        break;
      default:
        break;
    }
  }

  update(run: RunInfo): void {
    const shown = this.current;
    const index = this.runs.findIndex((known) => known.run === run.run);
    const known = this.runs[index];
    if (known) {
      this.runs[index] = newer(known, run);
    } else {
      this.runs.unshift(run);
      const isAskedFor = !run.is_rerun && (isActive(run) || this.opening === 0);
      this.currentId = isAskedFor ? run.run : (this.currentId ?? shown?.run);
      if (isAskedFor && isActive(run)) this.arrival = "started";
      // The daemon makes room for a new run by dropping an old one, without a notice.
      if (this.isLoaded) void this.load();
    }
    // A later notice of a run that has ended, such as that of its pinning, is no reason to leave an earlier run.
    const isNews = this.underWay.delete(run.run) || !known || isActive(known);
    if (isActive(run)) this.underWay.add(run.run);
    if (run.is_rerun && isNews && shown && isOfSameTest(run, shown)) {
      const isLatest = this.runs.indexOf(shown) > Math.max(index, 0);
      if (isLatest && (!isHeldBack(run) || shown.totals.length === 0)) this.currentId = run.run;
    }
    this.onChange();
  }

  /** The run on screen outlives its daemon as a file. */
  private recover(): void {
    const path = this.current?.path;
    this.connection++;
    this.underWay.clear();
    this.runs = [];
    this.currentId = undefined;
    this.isLoaded = false;
    this.onChange();
    void this.load(path);
  }
}

function isOfSameTest(first: RunInfo, second: RunInfo): boolean {
  return first.test_id === second.test_id;
}

/** A re-run with no profile, or with a part of one that would pass for an improvement. A newer save stops a re-run. */
function isHeldBack(run: RunInfo): boolean {
  if (!run.is_rerun) return false;
  const isPartial = isActive(run) || run.result === "stopped";
  return run.totals.length === 0 || (isPartial && (run.duration_ms ?? 0) < longRunMs);
}

/** The second wins a tie, since a run's state can change without a new revision. */
function newer(first: RunInfo, second: RunInfo | undefined): RunInfo {
  return second && second.revision >= first.revision ? second : first;
}
