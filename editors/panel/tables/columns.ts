// The columns that follow a row's name, for each kind of table.

import type { Costs, MetricTotal, SortColumn } from "../../../protocol/generated/messages.js";
import { quantityOf } from "../figures.js";

export type Field = keyof Costs | "module" | "self_percent" | "sum_percent" | "percent_of_function";

export interface Column {
  field: Field;
  title: string;
  subtitle: string;
  /** A `share` is a percentage with a bar. A `measure` and a `change` are in `unit`. A `trend` is a change in %. */
  kind: "share" | "percent" | "measure" | "change" | "trend" | "text";
  unit?: string;
  sort?: SortColumn;
  /** The table's width in pixels from which it is shown, unless the user has said otherwise. */
  shownFrom: number;
}

/** `known` holds the fields that the rows have. The table leaves out the columns of the others. */
export type ColumnSet = (metric: MetricTotal, known: ReadonlySet<string>) => Column[];

type Measure = Field & SortColumn;

function measure(field: Measure, title: string, subtitle: string, unit: string, shownFrom = 0): Column {
  return { field, title, subtitle, kind: "measure", unit, sort: field, shownFrom };
}

function share(shownFrom: number): Column {
  return { field: "percent", title: "Share", subtitle: "of all", kind: "share", sort: "total", shownFrom };
}

/** Rows have these only with a baseline. */
function change(of: "Self" | "Total", { unit }: MetricTotal, shownFrom: number): Column {
  const field = of === "Self" ? "self_change" : "total_change";
  return { field, title: of, subtitle: "change", kind: "change", unit, sort: field, shownFrom };
}

function trend(shownFrom: number): Column {
  return { field: "change_percent", title: "Total", subtitle: "change %", kind: "trend", shownFrom };
}

/** An order by change lapses with the baseline. */
export function needsBaseline(sort: SortColumn | undefined): boolean {
  return sort === "self_change" || sort === "total_change";
}

function averageSize(shownFrom: number): Column {
  return measure("average_size", "Average", "size", "bytes", shownFrom);
}

function module(shownFrom: number): Column {
  return { field: "module", title: "Module", subtitle: "", kind: "text", sort: "module", shownFrom };
}

/** The metric's own columns, where it is neither the bytes nor the objects that the rows have: time, say. */
function ownColumns(metric: MetricTotal, known: ReadonlySet<string>, selfFrom: number): Column[] {
  if (known.has("total_bytes") && metric.unit === "bytes") return [];
  if (known.has("total_objects") && metric.unit === "count") return [];
  const quantity = quantityOf(metric);
  return [measure("total", "Total", quantity, metric.unit), measure("self", "Self", quantity, metric.unit, selfFrom)];
}

/** With little room, a tree keeps the columns of the chosen metric. */
export const treeColumns: ColumnSet = (metric, known) => {
  const from = (unit: string, width: number) => (unit === metric.unit ? width : 880);
  return [
    share(400),
    ...ownColumns(metric, known, 430),
    measure("total_bytes", "Total", "bytes", "bytes", from("bytes", 0)),
    measure("self_bytes", "Self", "bytes", "bytes", from("bytes", 430)),
    measure("total_objects", "Total", "objects", "count", from("count", 0)),
    measure("self_objects", "Self", "objects", "count", from("count", 430)),
    change("Total", metric, 0),
    trend(640),
    change("Self", metric, 1180),
    averageSize(980),
    module(1080),
  ];
};

export const methodColumns: ColumnSet = (metric, known) => {
  const from = (unit: string) => (unit === metric.unit ? 0 : 540);
  return [
    share(880),
    ...ownColumns(metric, known, 0).reverse(),
    measure("self_objects", "Self", "objects", "count", from("count")),
    measure("total_objects", "Total", "objects", "count", from("count")),
    measure("self_bytes", "Self", "bytes", "bytes", from("bytes")),
    measure("total_bytes", "Total", "bytes", "bytes", from("bytes")),
    change("Self", metric, 0),
    change("Total", metric, 720),
    trend(1180),
    averageSize(980),
    module(1080),
  ];
};

/** Source text needs the room, so a narrow table has the chosen metric alone. */
export const lineColumns: ColumnSet = (metric) => {
  const quantity = quantityOf(metric);
  const [other, unit] = metric.unit === "bytes" ? (["objects", "count"] as const) : (["bytes", "bytes"] as const);
  return [
    share(880),
    measure("self", "Self", quantity, metric.unit),
    measure("total", "Total", quantity, metric.unit),
    measure(`self_${other}`, "Self", other, unit, 980),
    measure(`total_${other}`, "Total", other, unit, 980),
    change("Self", metric, 640),
    change("Total", metric, 0),
    trend(1180),
    averageSize(1080),
  ];
};

/** pprof's own, by its names. */
export const topColumns: ColumnSet = (metric) => [
  measure("self", "Flat", quantityOf(metric), metric.unit),
  { field: "self_percent", title: "Flat", subtitle: "%", kind: "share", shownFrom: 460 },
  { field: "sum_percent", title: "Sum", subtitle: "%", kind: "percent", shownFrom: 600 },
  measure("total", "Cum", quantityOf(metric), metric.unit),
  { field: "percent", title: "Cum", subtitle: "%", kind: "share", shownFrom: 530 },
  change("Self", metric, 0),
  change("Total", metric, 760),
  module(900),
];

export const typeColumns: ColumnSet = (metric) => [
  share(460),
  measure("total_objects", "Count", "", "count"),
  measure("total_bytes", "Bytes", "", "bytes"),
  change("Total", metric, 0),
  trend(760),
  averageSize(400),
  module(640),
];

export const peekColumns: ColumnSet = (metric) => [
  { field: "percent_of_function", title: "Share", subtitle: "of function", kind: "share", shownFrom: 440 },
  measure("total", "Calls", quantityOf(metric), metric.unit),
  change("Total", metric, 540),
];

/** For its header and its cells alike. */
export function classOf({ kind, unit }: Column): string {
  return `cell-${kind}${unit === "count" ? " unit-count" : ""}`;
}
