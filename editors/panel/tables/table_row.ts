import type { LineRow, MethodRow, PeekCall, TreeRow, TypeRow } from "../../../protocol/generated/messages.js";
import { changeClass, formatChange, formatTrend } from "../change.js";
import { element, setAttribute, setShare, setText } from "../dom.js";
import { type Certainty, formatCount, formatMeasured, formatPercent } from "../figures.js";
import { icon, setIcon } from "../icons.js";
import { fullLocation, printable, shortLocation } from "../text.js";
import type { Subject } from "../view.js";
import { classOf, type Column, type Field } from "./columns.js";

export interface Row {
  /** The same wherever the row moves to. In a tree, the keys from the root. */
  id: string[];
  item: MethodRow | TreeRow | LineRow | PeekCall | TypeRow;
  /** A process or a module is none. */
  subject: Subject | undefined;
  /** Shown in place of the item's own. */
  label?: string;
  /** A remark after the name. */
  aside?: string;
  /** The label is a line of source. */
  isCode?: boolean;
}

export function branchOf(row: Row | undefined): TreeRow | undefined {
  return row && "depth" in row.item ? row.item : undefined;
}

export const kindNames = {
  process: "Process",
  module: "Module",
  function: "Function",
  value: "Value type",
  reference: "Reference type",
  value_array: "Array of values",
  reference_array: "Array of references",
};

/** The elements of one row. They are reused for other rows, so that a click survives a live update under it. */
export class RowElement {
  private readonly indent = element("span", { class: "indent" });
  private readonly twisty = element("span", { class: "twisty" }, icon("chevron"));
  private readonly mark = element("span", { class: "row-mark", role: "img" });
  private readonly name = element("span", { class: "function-name" });
  private readonly link = element("span", { class: "source-link", role: "link" });
  private readonly aside = element("span", { class: "row-aside" });
  private readonly cells: { column: Column; cell: HTMLElement }[];
  readonly element: HTMLElement;

  constructor(columns: Column[]) {
    this.cells = columns.map((column) => ({
      column,
      cell: element("div", { class: classOf(column), role: "gridcell" }),
    }));
    const text = element("span", { class: "function-text" }, this.name, this.link, this.aside);
    this.element = element(
      "div",
      { class: "table-row", role: "row" },
      element("div", { class: "cell-function", role: "gridcell" }, this.indent, this.twisty, this.mark, text),
      ...this.cells.map(({ cell }) => cell),
    );
  }

  /** `hasMarks` keeps room for an icon, so that a row without one lines up with the rest. */
  show(row: Row, certainty: Certainty, hasMarks: boolean): void {
    const branch = branchOf(row);
    const frame = row.subject?.frame;
    this.element.classList.toggle("is-user", frame?.is_user ?? false);
    this.element.classList.toggle("is-library", frame?.is_user === false);
    this.element.classList.toggle("is-match", branch?.is_match ?? false);
    this.element.classList.toggle("is-code", row.isCode ?? false);
    setAttribute(this.element, "aria-level", branch && branch.depth + 1);
    setAttribute(this.element, "aria-expanded", branch?.has_children ? branch.is_expanded : undefined);
    this.indent.style.setProperty("--depth", String(branch?.depth ?? 0));
    this.twisty.hidden = !branch;
    this.showMark(row, hasMarks);

    const { item } = row;
    setText(this.name, printable(row.label ?? item.label));
    const fullName = (frame?.full_name ?? item.name) || item.label;
    this.name.title = [fullName, item.module].filter(Boolean).map(printable).join("\n");
    this.link.hidden = !frame?.source;
    setText(this.link, frame?.source ? shortLocation(frame.source) : "");
    this.link.title = frame?.source ? `Open ${fullLocation(frame.source)}` : "";
    this.aside.hidden = !row.aside;
    setText(this.aside, printable(row.aside ?? ""));
    for (const { column, cell } of this.cells) showCell(cell, column, row, certainty);
  }

  private showMark(row: Row, hasMarks: boolean): void {
    const kind = kindOf(row);
    const isHot = branchOf(row)?.is_hot ?? false;
    this.mark.hidden = !isHot && !hasMarks;
    this.mark.title = isHot ? "On the hot path" : kind ? kindNames[kind] : "";
    this.mark.ariaHidden = String(!this.mark.title);
    if (isHot) setIcon(this.mark, "hot");
    else if (kind) setIcon(this.mark, kind);
    else this.mark.replaceChildren();
  }
}

export function kindOf({ item }: Row): keyof typeof kindNames | undefined {
  return "kind" in item ? item.kind : undefined;
}

function showCell(cell: HTMLElement, column: Column, row: Row, certainty: Certainty): void {
  const fields: Partial<Record<Field, number | string>> = row.item;
  const value = fields[column.field];
  cell.classList.toggle("is-nothing", !value);
  if (typeof value === "string") {
    setText(cell, printable(value));
    cell.title = cell.textContent;
  } else if (column.kind === "trend") {
    setText(cell, formatTrend(row.item));
    cell.className = `${classOf(column)} ${changeClass(row.item.total_change)}`;
  } else if (column.kind === "change") {
    setText(cell, value === undefined ? "" : formatChange(value, column.unit ?? "count", certainty));
    cell.className = `${classOf(column)} ${changeClass(value) || "is-nothing"}`;
    cell.title = column.field === "total_change" ? formatTrend(row.item) : "";
  } else if (column.unit) {
    // Without objects there is no average, which is not the same as an unknown one.
    const isMoot = value === undefined && column.field === "average_size";
    setText(cell, isMoot ? "" : formatMeasured(value, column.unit, certainty));
    cell.title = value && column.unit !== "count" ? `${formatCount(value)} ${printable(column.unit)}` : "";
  } else {
    const branch = branchOf(row);
    setText(cell, value === undefined ? "" : formatPercent(value));
    setShare(cell, value ?? 0);
    cell.title = branch?.depth ? `${formatPercent(branch.percent_of_parent)} of parent` : "";
  }
}
