// The columns of the Collections view. The phases are the run's own, so no runtime is named here.

import type { CollectionRow } from "../../../protocol/generated/messages.js";
import { formatBytes, formatCount, formatTime } from "../figures.js";
import { printable } from "../text.js";

export type SortField = Exclude<keyof CollectionRow, "phases">;

export interface CollectionColumn {
  id: string;
  title: string;
  subtitle: string;
  tooltip: string;
  /** The characters that its cells need. */
  width: number;
  sort?: SortField;
  /** Undefined where the runtime does not tell. Sizes are rounded down to a multiple of `sizeStep`. */
  textOf: (row: CollectionRow, sizeStep?: number) => string | undefined;
}

type Format = (value: number, sizeStep?: number) => string;

const size: Format = (bytes, step) => (bytes === 0 && step ? `<${formatBytes(step)}` : formatBytes(bytes));
const span: Format = (milliseconds) => formatTime(milliseconds);
const moment: Format = (milliseconds) => `${(milliseconds / 1000).toFixed(3)} s`;
const share: Format = (percent) => `${Number(percent.toFixed(1))}%`;

function figure(
  sort: Exclude<SortField, "is_forced">,
  [title, subtitle]: [string, string],
  format: Format,
  tooltip: string,
  width = 9,
): CollectionColumn {
  const textOf = (row: CollectionRow, step?: number) => (row[sort] === undefined ? undefined : format(row[sort], step));
  return { id: sort, title, subtitle, tooltip, width, sort, textOf };
}

const fieldColumns: CollectionColumn[] = [
  figure("number", ["No.", ""], formatCount, "As the runtime counts", 7),
  figure("time_ms", ["Time", ""], moment, "When it began", 11),
  figure("generation", ["Gen", ""], formatCount, "The oldest generation that it looked at; 0 is the youngest", 6),
  figure("collected_objects", ["Collected", "objects"], formatCount, "The recorded objects that it freed", 11),
  figure("collected_bytes", ["Collected", "bytes"], formatBytes, "The size of the recorded objects that it freed"),
  figure("survived_objects", ["Survived", "objects"], formatCount, "The recorded objects left, of any generation", 11),
  figure("survived_bytes", ["Survived", "bytes"], formatBytes, "The size of the recorded objects left"),
  figure("heap_before", ["Heap", "at start"], size, "The heap as the collection began"),
  figure("heap_at_end", ["Heap", "at end"], size, "The heap as it ended"),
  figure("heap_after", ["Heap", "live"], size, "What it found to be still in use"),
  figure("heap_goal", ["Heap", "goal"], size, "The size by which it meant to have ended"),
  figure("cpu_percent", ["CPU", "share"], share, "The collector's share of the CPU since the program started", 6),
  figure("pause_ms", ["Pause", ""], span, "How long the program stood still", 8),
  {
    id: "is_forced",
    title: "Forced",
    subtitle: "",
    tooltip: "Whether it was asked for",
    width: 8,
    sort: "is_forced",
    textOf: ({ is_forced }) => (is_forced === undefined ? undefined : is_forced ? "forced" : ""),
  },
  figure("duration_ms", ["Total", "clock"], span, "From its start to its end", 8),
  figure("cpu_ms", ["Total", "CPU"], span, "The CPU time of all phases", 8),
];
const processors = figure("processors", ["Procs", ""], formatCount, "The processors in use", 7);

function phaseColumns({ phases }: CollectionRow): CollectionColumn[] {
  // An only phase would repeat the totals.
  if (phases.length === 1) return [];
  return phases.flatMap(({ name, is_part, is_pause }, index) => {
    const whole = phases.findLast((phase, at) => at <= index && !phase.is_part)?.name ?? "";
    const tooltip = printable(is_part ? `A part of ${whole}` : is_pause ? `${name}: the program stood still` : name);
    return (["clock_ms", "cpu_ms"] as const).map((field): CollectionColumn => {
      const textOf = (row: CollectionRow) => {
        const time = row.phases.find((phase) => phase.name === name)?.[field];
        return time === undefined ? undefined : span(time);
      };
      const subtitle = field === "cpu_ms" ? "CPU" : "clock";
      return { id: `${name} ${field}`, title: printable(name), subtitle, tooltip, width: 8, textOf };
    });
  });
}

/** Those of `known`, and those that `rows` have a value for. They only grow, so they stay put from page to page. */
export function columnsFor(rows: CollectionRow[], known: CollectionColumn[]): CollectionColumn[] {
  const fixed = [...fieldColumns, processors];
  const phases = [...known.filter((column) => !fixed.includes(column)), ...rows.flatMap(phaseColumns)];
  const all = new Map([...fieldColumns, ...phases, processors].map((column) => [column.id, column]));
  return [...all.values()].filter(
    ({ id, textOf }) => known.some((column) => column.id === id) || rows.some((row) => textOf(row) !== undefined),
  );
}
