import type { SourceLine, Value } from "../../../protocol/generated/messages.js";
import { element, setText } from "../dom.js";
import type { OpenMode } from "../host.js";
import { VirtualRows } from "../tables/virtual_rows.js";
import { fullLocation, printable, shortLocation } from "../text.js";

/** An object, after what leads to it: its place in a list, or the name of a field. */
export interface ValueRow {
  name: string;
  value: Value;
  source?: SourceLine;
}

interface Row extends ValueRow {
  id: string[];
}

type Slot = Record<"element" | "name" | "type" | "text" | "link", HTMLElement>;

export interface ValueEvents {
  onOpen: (value: Value) => void;
  /** Absent where there is no editor. */
  onSource: ((source: SourceLine, mode: OpenMode) => void) | undefined;
}

/** Objects of the running program, each of which opens: a class's instances, fields, or a retaining path. */
export class ValueTable extends VirtualRows<Row, Slot> {
  private readonly remark = element("small");
  readonly header = { element: element("div", { class: "table-header", role: "row", "aria-rowindex": "1" }) };

  constructor(
    label: string,
    private readonly events: ValueEvents,
  ) {
    super({ label, role: "grid" });
    this.element.classList.add("values");
    const title = element("span", { class: "column-title" }, label, " ", this.remark);
    this.header.element.append(element("div", { class: "cell-function", role: "columnheader" }, title));
    this.element.prepend(this.header.element);
  }

  get selectedIndex(): number | undefined {
    return this.selection?.index;
  }

  show(values: ValueRow[], remark: string, emptiness: string): void {
    setText(this.remark, (this.remark.title = printable(remark)));
    const longest = Math.max(0, ...values.map(({ name }) => name.length));
    this.element.style.setProperty("--longest-name", String(longest));
    const rows = values.map((row, index) => ({ ...row, id: [String(index)] }));
    this.showPage({ offset: 0, rows, rowCount: rows.length }, emptiness);
  }

  announceSelection(): void {
    // A selection here is only the keyboard's place.
  }

  protected createSlot(): Slot {
    const name = element("span", { class: "value-name" });
    const type = element("span", { class: "value-type" });
    const text = element("span", { class: "value-text" });
    const link = element("span", { class: "source-link" });
    const cell = element("div", { class: "cell-function", role: "gridcell" }, name, type, text, link);
    return { element: element("div", { class: "table-row", role: "row" }, cell), name, type, text, link };
  }

  protected fillSlot(slot: Slot, { name, value, source }: Row): void {
    setText(slot.name, (slot.name.title = printable(name)));
    setText(slot.type, (slot.type.title = printable(value.type)));
    setText(slot.text, (slot.text.title = printable(value.text)));
    slot.type.role = value.id === undefined ? null : "link";
    slot.element.classList.toggle("can-open", value.id !== undefined);
    setText(slot.link, source ? shortLocation(source) : "");
    slot.link.title = source ? fullLocation(source) : "";
    slot.link.role = source && this.events.onSource ? "link" : null;
  }

  protected override onRowClick({ value, source }: Row, target: Element, clicks: number): void {
    // The second click of a double one would land on whatever the first has opened.
    if (clicks > 1) return;
    if (source && target.closest(".source-link")) this.events.onSource?.(source, "reveal");
    else this.events.onOpen(value);
  }

  protected override keysFor(row: Row | undefined): Record<string, () => void> {
    if (!row) return {};
    const open = () => this.events.onOpen(row.value);
    return { Enter: open, ArrowRight: open, s: () => row.source && this.events.onSource?.(row.source, "focus") };
  }
}
