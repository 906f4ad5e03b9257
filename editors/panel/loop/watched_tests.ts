import type { Note, RunInfo, WatchedTest, WatchList } from "../../../protocol/generated/messages.js";
import { actionButton, attachMenu } from "../controls.js";
import { button, element, setText } from "../dom.js";
import type { Host } from "../host.js";
import { icon } from "../icons.js";
import { printable, printableLines } from "../text.js";

export interface WatchActions {
  toggle(run: RunInfo, isWatched: boolean): void;
  stopAll(): void;
  select(run: string): void;
  /** The list is another now. */
  onChange(): void;
}

/** The switch that re-runs a test on save, and the list of all tests for which it is on. */
export class WatchedTests {
  private readonly toggle = actionButton("watch", "Re-run on Save", () => this.onToggle());
  private readonly count = element("span");
  private readonly opener = button("action watched-count", () => undefined, this.count, icon("chevron"));
  private readonly list = element("ul", { class: "menu-list" });
  private readonly stopAll = actionButton("stop", "Stop All", () => this.actions.stopAll(), "Re-run no test on save");
  private readonly menu = attachMenu(this.opener, "Watched tests", () => [this.list, this.stopAll]);
  readonly element = element("span", { class: "watch" }, this.toggle, this.opener, this.menu);
  private tests: WatchedTest[] = [];
  private run: RunInfo | undefined;
  /** Rises with each list, so that a reply which a notice overtook is dropped. */
  private version = 0;

  constructor(
    private readonly host: Pick<Host, "request" | "onNotification">,
    private readonly actions: WatchActions,
  ) {
    this.opener.title = this.opener.ariaLabel = "Watched tests";
    this.toggle.title = "Build and profile this test whenever one of its files is saved";
    host.onNotification((notice) => {
      if (notice.method === "heaplight/watchedChanged") this.update(notice.params);
      if (notice.method === "host/reconnected") this.load();
    });
    this.load();
  }

  show(run: RunInfo): void {
    this.run = run;
    this.toggle.hidden = !run.test_id || !run.test;
    this.toggle.ariaPressed = String(this.isWatched);
    this.opener.hidden = this.tests.length === 0;
    this.opener.classList.toggle(
      "has-error",
      this.tests.some(({ error }) => error),
    );
    setText(this.count, String(this.tests.length));
  }

  /** The daemon soon forgets a run that has no profile, but not why. */
  failureOf(run: RunInfo): Note | undefined {
    return this.tests.find(({ test_id }) => test_id === run.test_id)?.error;
  }

  private get isWatched(): boolean {
    return this.tests.some(({ test_id }) => test_id === this.run?.test_id);
  }

  private onToggle(): void {
    if (this.run) this.actions.toggle(this.run, !this.isWatched);
  }

  private load(): void {
    const { version } = this;
    this.host.request("heaplight/watched", undefined).then(
      (list) => version === this.version && this.update(list),
      // The list of runs is asked for at the same moment, and shows the error.
      () => undefined,
    );
  }

  private update({ tests }: WatchList): void {
    this.version++;
    this.tests = tests;
    this.list.replaceChildren(...tests.map((test) => this.entryOf(test)));
    if (tests.length === 0) this.menu.togglePopover(false);
    this.actions.onChange();
  }

  private entryOf({ name, activity, error, run }: WatchedTest): HTMLElement {
    const show = () => {
      this.menu.togglePopover(false);
      if (run !== undefined) this.actions.select(run);
    };
    const state = printableLines(activity ?? error?.cause ?? "Waiting for a save");
    const entry = button(
      "menu-entry",
      show,
      icon(activity ? "busy" : error ? "error" : "watch"),
      element("span", {}, printable(name), element("small", { title: state }, state)),
    );
    entry.disabled = run === undefined;
    return element("li", {}, entry);
  }
}
