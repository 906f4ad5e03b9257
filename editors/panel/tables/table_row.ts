import type { MethodRow, TreeRow } from "../../../protocol/generated/messages.js";
import { element, setAttribute, setText } from "../dom.js";
import { type Certainty, formatCount, formatMeasured, formatPercent } from "../figures.js";
import { icon } from "../icons.js";
import { fullLocation, printable, shortLocation } from "../text.js";
import { classOf, type CostColumn } from "./columns.js";

export interface Row {
  /** The keys from the root: the same wherever the row moves to. */
  id: string[];
  frame: MethodRow | TreeRow;
  /** Shown in place of the frame's own. */
  label?: string;
}

export function branchOf(row: Row | undefined): TreeRow | undefined {
  return row && "depth" in row.frame ? row.frame : undefined;
}

/** The elements of one row. They are reused for other rows, so that a click survives a live update under it. */
export class RowElement {
  private readonly indent = element("span", { class: "indent" });
  private readonly twisty = element("span", { class: "twisty" }, icon("chevron"));
  private readonly name = element("span", { class: "function-name" });
  private readonly link = element("span", { class: "source-link", role: "link" });
  private readonly share = element("div", { class: "cell-share", role: "gridcell" });
  private readonly costs: { column: CostColumn; cell: HTMLElement }[];
  readonly element: HTMLElement;

  constructor(columns: CostColumn[]) {
    this.costs = columns.map((column) => ({
      column,
      cell: element("div", { class: classOf(column), role: "gridcell" }),
    }));
    this.element = element(
      "div",
      { class: "table-row", role: "row" },
      element(
        "div",
        { class: "cell-function", role: "gridcell" },
        this.indent,
        this.twisty,
        element("span", { class: "function-text" }, this.name, this.link),
      ),
      this.share,
      ...this.costs.map(({ cell }) => cell),
    );
  }

  show(row: Row, certainty: Certainty): void {
    const { frame } = row;
    const branch = branchOf(row);
    this.element.classList.toggle("is-user", frame.is_user);
    this.element.classList.toggle("is-match", branch?.is_match ?? false);
    setAttribute(this.element, "aria-level", branch && branch.depth + 1);
    setAttribute(this.element, "aria-expanded", branch?.has_children ? branch.is_expanded : undefined);
    this.indent.style.setProperty("--depth", String(branch?.depth ?? 0));
    this.twisty.hidden = !branch;

    setText(this.name, printable(row.label ?? frame.label));
    this.name.title = [frame.full_name || frame.label, frame.module].filter(Boolean).map(printable).join("\n");
    this.link.hidden = !frame.source;
    setText(this.link, frame.source ? shortLocation(frame.source) : "");
    this.link.title = frame.source ? `Open ${fullLocation(frame.source)}` : "";

    setText(this.share, formatPercent(frame.percent));
    this.share.style.setProperty("--share", `${frame.percent}%`);
    this.share.title = branch?.depth ? `${formatPercent(branch.percent_of_parent)} of parent` : "";
    for (const { column, cell } of this.costs) {
      const value = frame[column.field];
      setText(cell, formatMeasured(value, column.unit, certainty));
      cell.classList.toggle("is-nothing", !value);
      cell.title = value && column.unit === "bytes" ? `${formatCount(value)} bytes` : "";
    }
  }
}
