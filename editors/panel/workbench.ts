import type { ClassRow, CollectionRow, RunInfo, TimelineCollection } from "../../protocol/generated/messages.js";
import { ClassesView } from "./classes/classes_view.js";
import { CollectionsView } from "./collections/collections_view.js";
import { DetailsPane } from "./details/details_pane.js";
import { element } from "./dom.js";
import { FlameView } from "./flame/flame_view.js";
import { GraphView } from "./graph/graph_view.js";
import type { OpenMode } from "./host.js";
import type { QueryState } from "./query/query_state.js";
import { hasStacks } from "./run/status.js";
import { SelectionBar } from "./selection_bar.js";
import { splitPanes } from "./split.js";
import { SummaryView } from "./summary/summary_view.js";
import { CallTreeView } from "./tables/call_tree_view.js";
import { FunctionsView } from "./tables/functions_view.js";
import { TypesView } from "./tables/types_view.js";
import { Tabs } from "./tabs.js";
import type { Services, Subject, View, ViewContext, ViewInput } from "./view.js";

interface WorkbenchEvents {
  onTabChange: () => void;
  onError: (error: unknown) => void;
  onCollection: (selected: CollectionRow | undefined) => void;
  onType: (name: string) => void;
  onAllocations: (type: ClassRow) => void;
  onAction: (reply: Promise<unknown>) => void;
}

/** The views, what is selected in each, and the details of that. */
export class Workbench {
  readonly element: HTMLElement;
  readonly tabs: Tabs<View>;
  private readonly summary: View;
  private readonly flame: FlameView;
  private readonly types: TypesView;
  private readonly classes: ClassesView;
  private readonly collections: CollectionsView;
  private readonly details: DetailsPane;
  private readonly selectionBar: SelectionBar;
  private readonly subjects = new Map<View, Subject | undefined>();
  /** The row chosen within the details, which the selection bar prefers. */
  private detailSubject: Subject | undefined;
  private input: ViewInput | undefined;

  constructor(
    private readonly services: Services,
    private readonly query: QueryState,
    { onTabChange, onError, onCollection, onType, onAllocations, onAction }: WorkbenchEvents,
  ) {
    const open = (subject: Subject, mode: OpenMode) => this.open(subject, mode);
    const create = <Made extends View>(Kind: new (context: ViewContext) => Made): Made => {
      const view: Made = new Kind({
        ...services,
        open,
        // A view's reply may arrive after the user has left it.
        onError: (error) => view === this.tabs.current && onError(error),
        onSelect: (subject) => this.select(view, subject),
      });
      return view;
    };
    this.summary = create(SummaryView);
    this.flame = create(FlameView);
    this.types = create(TypesView);
    const others = [create(CallTreeView), create(FunctionsView), this.types, create(GraphView)];
    this.classes = create(ClassesView);
    this.classes.onAllocations = onAllocations;
    this.classes.onAction = onAction;
    this.collections = create(CollectionsView);
    this.collections.onSelect = onCollection;
    this.collections.onType = onType;
    this.tabs = new Tabs("Views", [this.summary, this.flame, ...others, this.classes, this.collections], () => {
      this.detailSubject = undefined;
      onTabChange();
    });
    this.details = new DetailsPane({ ...services, open, onSelect: (subject) => this.selectDetail(subject) }, () =>
      this.toggleDetails(),
    );
    this.selectionBar = new SelectionBar({
      open: () => this.barSubject && this.open(this.barSubject, "focus"),
      narrow: () => this.narrow(),
      toggleDetails: () => this.toggleDetails(),
    });
    this.tabs.pages.addEventListener("focusin", () => this.selectDetail(undefined));
    const split = splitPanes(this.tabs.pages, this.details.element);
    this.element = element("div", { class: "view" }, split, this.selectionBar.element);
  }

  turnTo(view: "summary" | "flame" | "types" | "classes" | "collections"): void {
    this.tabs.turnTo(this[view]);
  }

  showFrame(path: string[]): void {
    this.flame.showFrame(path);
  }

  showCollection(bar: TimelineCollection): Promise<void> {
    return this.collections.reveal(bar);
  }

  /** Resolves to whether the query leaves the type in. */
  showType(name: string): Promise<boolean> {
    return this.types.reveal(name);
  }

  /** The other views have nothing to show until something has been allocated. */
  get showsStacks(): boolean {
    return this.tabs.current !== this.classes && this.tabs.current !== this.collections;
  }

  offerViews(run: RunInfo): void {
    this.tabs.offer((view) => (hasStacks(run) || view === this.collections) && view.isOffered(run));
  }

  show(input: ViewInput): void {
    this.input = input;
    this.tabs.current.show(input);
    this.showSelection();
  }

  toggleDetails(): void {
    const hadKeyboard = this.details.element.contains(document.activeElement);
    this.setDetailsOpen(!this.areDetailsOpen);
    if (hadKeyboard) this.tabs.current.enter();
  }

  private get barSubject(): Subject | undefined {
    return this.detailSubject ?? this.subjects.get(this.tabs.current);
  }

  private get areDetailsOpen(): boolean {
    const view = this.tabs.current;
    return this.services.choices.flag(`details.${view.title}`) ?? view.wantsDetails ?? false;
  }

  private hasDetails(run: RunInfo): boolean {
    return this.showsStacks && this.details.isOffered(run);
  }

  private setDetailsOpen(isOpen: boolean): void {
    this.services.choices.set(`details.${this.tabs.current.title}`, isOpen);
    this.detailSubject = undefined;
    this.showSelection();
  }

  private select(view: View, subject: Subject | undefined): void {
    this.subjects.set(view, subject);
    if (view === this.tabs.current) this.showSelection();
  }

  private selectDetail(subject: Subject | undefined): void {
    this.detailSubject = subject;
    this.showBar();
  }

  private showSelection(): void {
    if (!this.input) return;
    const subject = this.subjects.get(this.tabs.current);
    this.details.element.hidden = !this.areDetailsOpen || !this.hasDetails(this.input.run);
    if (!this.details.element.hidden) this.details.show(this.input, subject);
    this.showBar();
  }

  private showBar(): void {
    if (!this.input) return;
    const { run } = this.input;
    const subject = this.barSubject;
    this.selectionBar.show(this.tabs.current, {
      subject,
      canOpen: this.services.abilities.hasEditor || this.details.hasSource(run),
      canNarrow: this.services.abilities.narrowsViews && this.query.isOffered(subject?.type ? "type" : "within", run),
      details: !this.hasDetails(run) ? "none" : this.areDetailsOpen ? "open" : "closed",
    });
  }

  private narrow(): void {
    const subject = this.barSubject;
    if (subject) this.query.narrow(subject.type ? { type: subject.type } : { within: subject.frame });
  }

  private open(subject: Subject, mode: OpenMode): void {
    const { host, abilities } = this.services;
    if (subject.frame && abilities.hasEditor) {
      if (subject.frame.source) host.openSource?.(subject.frame.source, mode);
      return;
    }
    if (!this.input || (subject.frame && !this.details.hasSource(this.input.run))) return;
    this.details.turnTo(subject.frame ? "source" : "backTraces");
    this.subjects.set(this.tabs.current, subject);
    this.setDetailsOpen(true);
    if (mode === "focus") this.details.enter();
  }
}
