import type { RunInfo } from "../../../protocol/generated/messages.js";
import type { Host, Notice } from "../host.js";
import { isActive } from "./status.js";

/** `started`: a test began. `opened`: the user asked for a stored profile. `found`: it was there before the panel. */
export type Arrival = "started" | "opened" | "found";

/** The daemon's runs, and the one on screen. A run that has just started takes the screen. */
export class RunList {
  /** Newest first. */
  runs: RunInfo[] = [];
  isLoaded = false;
  /** Why a run took the screen, until `takeArrival` asks. */
  private arrival: Arrival | undefined = "found";
  private currentId: string | undefined;
  /** Rises with each daemon, so that a reply from an earlier one is dropped. */
  private connection = 0;

  constructor(
    private readonly host: Pick<Host, "request" | "onNotification">,
    private readonly onChange: () => void,
    private readonly onError: (error: unknown) => void,
  ) {
    host.onNotification((notice) => this.onNotice(notice));
  }

  get current(): RunInfo | undefined {
    return this.runs.find((run) => run.run === this.currentId) ?? this.runs[0];
  }

  takeArrival(): Arrival | undefined {
    const { arrival } = this;
    this.arrival = undefined;
    return arrival;
  }

  select(id: string): void {
    this.currentId = id;
    this.onChange();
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
        this.arrival = "opened";
        this.select(notice.params.run);
        if (this.current?.run !== notice.params.run) void this.load();
        break;
      case "host/reconnected":
        this.recover();
        break;
    }
  }

  private update(run: RunInfo): void {
    const index = this.runs.findIndex((known) => known.run === run.run);
    const known = this.runs[index];
    if (known) {
      this.runs[index] = newer(known, run);
    } else {
      this.runs.unshift(run);
      this.currentId = run.run;
      if (isActive(run)) this.arrival = "started";
      // The daemon makes room for a new run by dropping an old one, without a notice.
      if (this.isLoaded) void this.load();
    }
    this.onChange();
  }

  /** The run on screen outlives its daemon as a file. */
  private recover(): void {
    const path = this.current?.path;
    this.connection++;
    this.runs = [];
    this.currentId = undefined;
    this.isLoaded = false;
    this.onChange();
    void this.load(path);
  }
}

/** The second wins a tie, since a run's state can change without a new revision. */
function newer(first: RunInfo, second: RunInfo | undefined): RunInfo {
  return second && second.revision >= first.revision ? second : first;
}
