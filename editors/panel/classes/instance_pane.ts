import type { ClassRow, Instance, InstanceList, RunInfo, Value } from "../../../protocol/generated/messages.js";
import { handleKey, iconButton } from "../controls.js";
import { button, element, setText } from "../dom.js";
import { formatBytes, formatCount } from "../figures.js";
import { type Absence, failureOf, Placeholder } from "../placeholder.js";
import { printable } from "../text.js";
import type { Services } from "../view.js";
import { ViewLoader } from "../view_loader.js";
import { type ValueEvents, ValueTable } from "./value_table.js";

const firstLimit = 100;
const lastLimit = 10_000;

const waiting: Absence = { icon: "busy", heading: "Asking the program" };
const needsProgram: Absence = {
  icon: "info",
  heading: "Instances need the running program",
  advice: "This run has ended, and keeps only its snapshots. Run the program again, or attach to it.",
};

/** An object that the user has gone into, and the row that led there. */
interface Step {
  id: string;
  title: string;
  table: ValueTable;
  index: number;
}

/** The instances of a class, and the objects that the user goes on to from there. It asks the running program. */
export class InstancePane {
  readonly element: HTMLElement;
  private readonly back = iconButton("back", "Back", () => this.goBack());
  private readonly refresher = iconButton("again", "Ask the Program Again", () => this.refresh());
  private readonly more = button("action link", () => this.showMore(), "Show More");
  private readonly heading = element("h2", { "aria-live": "polite" });
  private readonly instances: ValueTable;
  private readonly fields: ValueTable;
  private readonly path: ValueTable;
  private readonly placeholder = new Placeholder();
  private readonly listLoader: ViewLoader<"heaplight/instances">;
  private readonly objectLoader: ViewLoader<"heaplight/instance">;
  private run: RunInfo | undefined;
  private thread: number | undefined;
  private type: ClassRow | undefined;
  private steps: Step[] = [];
  private limit = firstLimit;
  /** Where the keyboard goes once the page is here. */
  private arrival: Pick<Step, "table" | "index"> | undefined;

  constructor(
    { host, abilities }: Services,
    private readonly onClose: () => void,
  ) {
    const onError = (error: unknown) => this.showFailure(error);
    this.listLoader = new ViewLoader(host, (list) => this.onList(list), onError);
    this.objectLoader = new ViewLoader(host, (instance) => this.onInstance(instance), onError);
    const onSource: ValueEvents["onSource"] = abilities.hasEditor ? (...args) => host.openSource?.(...args) : undefined;
    const tableOf = (label: string) => {
      const table: ValueTable = new ValueTable(label, { onOpen: (value) => this.goInto(value, table), onSource });
      return table;
    };
    this.instances = tableOf("Instances");
    this.fields = tableOf("Fields");
    this.path = tableOf("Retaining Path");
    const close = iconButton("close", "Close the Instances", () => this.close());
    const bar = element("div", { class: "instance-bar" }, this.back, this.heading, this.more, this.refresher, close);
    const tables = [this.instances, this.fields, this.path].map((table) => table.element);
    const body = element("div", { class: "instance-body" }, ...tables, this.placeholder.element);
    const attributes = { class: "instances", "aria-label": "Instances", tabindex: "-1", hidden: "" };
    this.element = element("section", attributes, bar, body);
    const goBack = () => this.goBack();
    const keys = { Backspace: goBack, ArrowLeft: goBack, Escape: () => this.close() };
    this.element.addEventListener("keydown", (event) => handleKey(event, keys));
  }

  /** The program is not asked at each revision, since it stands still while its heap is searched. */
  follow(run: RunInfo, thread: number | undefined): void {
    const before = { run: this.run, thread: this.thread };
    [this.run, this.thread] = [run, thread];
    if (run.run !== before.run?.run) this.hide();
    else if (thread !== before.thread) this.steps = [];
    if (thread !== before.thread || run.state !== before.run?.state) this.load();
  }

  open(type: ClassRow): void {
    [this.type, this.steps, this.limit] = [type, [], firstLimit];
    this.element.hidden = false;
    this.turnPage({ table: this.instances, index: 0 });
  }

  /** At a snapshot the program lets go of the objects that were listed, so only the list can be asked for again. */
  afterSnapshot(): void {
    if (this.steps.splice(0).length > 0) this.showPage([], waiting);
    this.refresh();
  }

  /** What is on screen stays until the answer is here. */
  private refresh(): void {
    this.dropReplies();
    this.load();
  }

  private hide(): void {
    this.dropReplies();
    this.type = undefined;
    this.element.hidden = true;
  }

  private close(): void {
    this.hide();
    this.onClose();
  }

  private dropReplies(): void {
    this.listLoader.reset();
    this.objectLoader.reset();
  }

  private showMore(): void {
    this.limit *= 10;
    this.instances.focus();
    this.load();
  }

  private goInto({ id, type, text }: Value, table: ValueTable): void {
    if (id === undefined) return;
    const index = table.selectedIndex ?? 0;
    this.steps.push({ id, title: table === this.instances ? `#${index + 1}` : type || text, table, index });
    this.turnPage({ table: this.fields, index: 0 });
  }

  private goBack(): void {
    const step = this.steps.pop();
    if (step) this.turnPage(step);
    else this.close();
  }

  private turnPage(arrival: Pick<Step, "table" | "index">): void {
    this.arrival = arrival;
    this.element.focus();
    for (const table of [this.instances, this.fields, this.path]) table.clearSelection();
    this.showPage([], waiting);
    this.refresh();
  }

  private load(): void {
    const { run, type, thread, limit } = this;
    if (!run || !type) return;
    const trail = [type.label, ...this.steps.map(({ title }) => title)];
    const shortTrail = trail.length > 4 ? [trail[0], "…", ...trail.slice(-2)] : trail;
    setText(this.heading, printable(shortTrail.join(" › ")));
    this.heading.title = printable(trail.join(" › "));
    const id = this.steps.at(-1)?.id;
    if (run.state !== "running") {
      this.dropReplies();
      this.showPage([], needsProgram);
    } else if (id === undefined) {
      this.listLoader.load("heaplight/instances", { run: run.run, type: type.key, thread, limit }, 0);
    } else {
      this.objectLoader.load("heaplight/instance", { run: run.run, id }, 0);
    }
    this.refresher.hidden = run.state !== "running";
  }

  private onList({ instances, count }: InstanceList): void {
    this.showPage([this.instances]);
    this.more.hidden = instances.length >= count || this.limit >= lastLimit;
    const rows = instances.map((value, index) => ({ name: `#${index + 1}`, value }));
    this.instances.show(rows, portion(rows.length, count), "None is alive.");
    this.arrive();
  }

  private onInstance({ value, bytes, members, member_count, retaining_path, path_length, root }: Instance): void {
    this.showPage([this.fields, this.path]);
    const facts = [portion(members.length, member_count), bytes !== undefined && formatBytes(bytes), value.text];
    this.fields.show(members, facts.filter(Boolean).join(" · "), "It has none.");
    const holders = retaining_path.map(({ holder, through, source }) => ({ name: through, value: holder, source }));
    const leftOut = path_length - holders.length;
    const ends = [
      ...(leftOut > 0 ? [{ name: "…", value: { type: "", text: `${formatCount(leftOut)} more` } }] : []),
      ...(root === undefined ? [] : [{ name: "root", value: { type: "", text: root } }]),
    ];
    this.path.show([...holders, ...ends], "nearest holder first", "Nothing keeps it alive.");
    this.arrive();
  }

  private showFailure(error: unknown): void {
    this.showPage(
      [],
      failureOf(error, () => this.refresh()),
    );
  }

  private showPage(tables: ValueTable[], absence?: Absence): void {
    const leaving = [this.instances, this.fields, this.path].filter((table) => !tables.includes(table));
    if (leaving.some((table) => table.element === document.activeElement)) this.element.focus();
    for (const table of leaving) table.element.hidden = true;
    for (const table of tables) table.element.hidden = false;
    this.more.hidden = true;
    this.placeholder.show(absence);
  }

  private arrive(): void {
    const { arrival } = this;
    this.arrival = undefined;
    arrival?.table.moveTo(arrival.index);
    // The user may have gone elsewhere meanwhile.
    if (document.activeElement === this.element) arrival?.table.focus();
  }
}

function portion(shown: number, count: number): string {
  return shown < count ? `the first ${formatCount(shown)} of ${formatCount(count)}` : `${formatCount(count)} in all`;
}
