import type { MetricTotal } from "../../../protocol/generated/messages.js";
import type { Choices } from "../choices.js";
import { Checkbox } from "../controls.js";
import type { ViewInput } from "../view.js";
import type { Column, ColumnSet } from "./columns.js";
import type { Row } from "./table_row.js";

/** Which of a table's columns are shown: those that its rows have, that fit, and that the user has not hidden. */
export class ColumnChoice {
  private available: Column[] = [];
  private readonly known = new Set<string>();
  /** The run, baseline and metric that `known` is about. It only grows, so that columns stay put from page to page. */
  private knownFor = "";

  constructor(
    private readonly choices: Choices,
    private readonly table: string,
    private readonly columnSet: ColumnSet,
  ) {}

  learn(rows: Row[], { run, query }: ViewInput, metric: MetricTotal): void {
    const subject = `${run.run} ${query.baseline ?? ""} ${metric.name}`;
    if (subject !== this.knownFor && rows.length > 0) {
      this.known.clear();
      this.knownFor = subject;
    }
    for (const { item } of rows) {
      for (const [field, value] of Object.entries(item)) if (value !== "" && value !== undefined) this.known.add(field);
    }
    this.available = this.columnSet(metric, this.known).filter(({ field }) => this.known.has(field));
  }

  lacks(field: string): boolean {
    return this.known.size > 0 && !this.known.has(field);
  }

  shownAt(width: number): Column[] {
    return this.available.filter((column) => this.choices.flag(this.nameOf(column)) ?? width >= column.shownFrom);
  }

  checkboxes(width: number, onChange: () => void): HTMLElement[] {
    const shown = this.shownAt(width);
    return this.available.map((column) => {
      const checkbox = new Checkbox(`${column.title} ${column.subtitle}`.trim(), "", (isShown) => {
        this.choices.set(this.nameOf(column), isShown);
        onChange();
      });
      checkbox.isChecked = shown.includes(column);
      return checkbox.element;
    });
  }

  private nameOf(column: Column): string {
    return `column.${this.table}.${column.field}`;
  }
}
