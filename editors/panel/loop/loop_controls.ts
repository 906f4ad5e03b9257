import type { HistoryEntry, Note, Ranking, RunInfo } from "../../../protocol/generated/messages.js";
import { iconButton } from "../controls.js";
import { element } from "../dom.js";
import type { Host } from "../host.js";
import type { BaselineChoice } from "../query/baseline_choice.js";
import type { RunList } from "../run/run_list.js";
import { isActive, testOf } from "../run/status.js";
import { messageOf } from "../text.js";
import { HistoryMenu } from "./history_menu.js";
import { RankingPage } from "./ranking_page.js";
import { WatchedTests } from "./watched_tests.js";

interface LoopEvents {
  /** The user did something, whose failure is to be shown. */
  onAction: (reply: Promise<unknown>) => void;
  /** The test on screen is about to run again. */
  onRepeat: (run: RunInfo) => void;
  onChange: () => void;
  /** The ranking has covered the run, or uncovered it. */
  onCover: (isCovered: boolean) => void;
}

/** What goes beyond one run: re-running on save, the test's history and the ranking, with what their buttons do. */
export class LoopControls {
  /** For the header. */
  readonly element: HTMLElement;
  readonly ranking: RankingPage;
  private readonly watched: WatchedTests;
  private readonly history: HistoryMenu;
  private readonly rankingButton = iconButton("ranking", "Ranking", () => {
    this.cover(true);
    this.ranking.element.focus();
  });

  constructor(
    host: Host,
    private readonly runs: RunList,
    baseline: BaselineChoice,
    private readonly events: LoopEvents,
  ) {
    const { onAction, onRepeat, onChange } = events;
    this.watched = new WatchedTests(host, {
      toggle(run, is_watched) {
        if (is_watched) onRepeat(run);
        onAction(host.request("heaplight.watch", { ...testOf(run), is_watched }));
      },
      stopAll: () => onAction(host.request("heaplight.stopWatching", undefined)),
      select: (run) => runs.select(run),
      onChange,
    });
    this.history = new HistoryMenu(host, {
      pin: ({ run }, is_pinned) =>
        onAction(host.request("heaplight.pin", { run, is_pinned }).then((pinned) => runs.update(pinned))),
      open: (entry) => onAction(this.runOf(entry).then((run) => runs.select(run))),
      compareWith: (entry) => onAction(this.runOf(entry).then((run) => baseline.choose(run))),
    });
    this.ranking = new RankingPage({
      openRun: (path) => void this.openRanked(path),
      openSource: host.openSource && ((source) => host.openSource?.(source, "reveal")),
      close: () => this.cover(false),
    });
    this.rankingButton.hidden = true;
    this.element = element("span", { class: "loop" }, this.watched.element, this.history.element, this.rankingButton);
    host.onNotification((notice) => {
      if (notice.method === "host/showRanking") this.showRanking(notice.params);
    });
  }

  show(run: RunInfo, metric: string | undefined): void {
    this.watched.show(run);
    this.history.show(run, metric);
  }

  /** Why a watched test has no newer profile than this run's. */
  failureAfter(run: RunInfo): Note | undefined {
    return run.totals.length > 0 && !isActive(run) ? this.watched.failureOf(run) : undefined;
  }

  cover(isCovered: boolean): void {
    const hadKeyboard = this.ranking.element.contains(document.activeElement) && document.hasFocus();
    this.ranking.showProblem("");
    this.ranking.element.hidden = !isCovered;
    this.events.onCover(isCovered);
    if (hadKeyboard && !isCovered) this.rankingButton.focus();
  }

  private showRanking(ranking: Ranking): void {
    this.ranking.fill(ranking);
    this.rankingButton.hidden = false;
    this.cover(true);
  }

  private async openRanked(path: string): Promise<void> {
    try {
      this.runs.select(await this.runs.open(path), "opened");
    } catch (error) {
      this.ranking.showProblem(messageOf(error));
    }
  }

  /** The id of a stored run, which is opened unless the daemon still has it. */
  private async runOf({ path, start_unix_ms }: HistoryEntry): Promise<string> {
    const { runs, current } = this.runs;
    const known = runs.find((run) => run.test_id === current?.test_id && run.start_unix_ms === start_unix_ms);
    return known?.run ?? (await this.runs.open(path));
  }
}
