import type { HistoryEntry, RunInfo } from "../../../protocol/generated/messages.js";
import { attachMenu, iconButton } from "../controls.js";
import { button, element } from "../dom.js";
import { certaintyOf, formatMeasured, formatMoment } from "../figures.js";
import type { Host } from "../host.js";
import { icon } from "../icons.js";
import { canBePinned, outcomeOf } from "../run/status.js";
import { messageOf, printable } from "../text.js";
import { ViewLoader } from "../view_loader.js";

export interface HistoryActions {
  pin(run: RunInfo, isPinned: boolean): void;
  open(entry: HistoryEntry): void;
  compareWith(entry: HistoryEntry): void;
}

/** The button that pins the run on screen, and the list of its test's stored runs. */
export class HistoryMenu {
  private readonly pin = iconButton("pin", "Pin", () => this.run && this.actions.pin(this.run, !this.run.is_pinned));
  private readonly opener = iconButton("history", "History", () => undefined);
  private readonly list = element("ul", { class: "menu-list" });
  private readonly menu = attachMenu(this.opener, "History", () => this.onOpen());
  readonly element = element("span", { class: "history" }, this.pin, this.opener, this.menu);
  private readonly loader: ViewLoader<"heaplight/history">;
  private run: RunInfo | undefined;
  private metric: string | undefined;

  constructor(
    host: Pick<Host, "request">,
    private readonly actions: HistoryActions,
  ) {
    this.loader = new ViewLoader(
      host,
      ({ entries }) => this.showEntries(entries),
      (error) => this.say(messageOf(error)),
    );
  }

  show(run: RunInfo, metric: string | undefined): void {
    this.run = run;
    this.metric = metric;
    this.element.hidden = !run.test_id;
    this.pin.disabled = !canBePinned(run);
    this.pin.ariaPressed = String(run.is_pinned ?? false);
    this.pin.title = run.is_pinned ? "Unpin this run" : "Pin this run, to compare later runs with it";
    if (this.menu.matches(":popover-open")) this.load();
  }

  private onOpen(): HTMLElement[] {
    this.say("Loading");
    this.loader.reset();
    this.load();
    return [this.list];
  }

  private load(): void {
    if (this.run) this.loader.load("heaplight/history", { run: this.run.run }, this.run.revision);
  }

  private say(text: string): void {
    this.list.replaceChildren(element("li", { class: "nothing" }, printable(text)));
  }

  private showEntries(entries: HistoryEntry[]): void {
    if (entries.length === 0) this.say("This test has no stored runs.");
    else this.list.replaceChildren(...entries.map((entry) => this.entryOf(entry)));
  }

  private entryOf(entry: HistoryEntry): HTMLElement {
    const choose = (action: "open" | "compareWith") => () => {
      this.menu.togglePopover(false);
      this.actions[action](entry);
    };
    const total = entry.totals.find(({ name }) => name === this.metric);
    // An entry does not say how it was measured, and a test is mostly measured in one way.
    const figure = total && this.run ? formatMeasured(total.total, total.unit, certaintyOf(this.run)) : "unknown";
    const outcome = outcomeOf(entry);
    const open = button(
      "menu-entry",
      choose("open"),
      icon(outcome.icon),
      element("span", {}, formatMoment(entry.start_unix_ms)),
      ...(entry.is_pinned ? [element("small", {}, "Pinned")] : []),
      element("b", {}, figure),
    );
    open.title = `${outcome.text}. Click to show this run.`;
    const isShown = entry.start_unix_ms === this.run?.start_unix_ms;
    const compare = button("link", choose("compareWith"), "Compare");
    compare.inert = isShown;
    return element("li", { "aria-current": String(isShown) }, open, compare);
  }
}
