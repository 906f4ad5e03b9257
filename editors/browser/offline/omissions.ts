// Tells the reader of an exported file what it lacks.

import type { Knowledge, Note } from "../../../protocol/generated/messages.js";
import { formatCount } from "../../panel/figures.js";
import type { Replies, Variant } from "./replies.js";

export const wholeProfileAdvice = "For the whole profile, open the original with “heaplight view”.";

type Rows = { rows: unknown[]; row_count: number } | undefined;

export function omissionsNote({ run, variants, collections, collection_types = [], classes = [] }: Replies): Note {
  const trees = variants.flatMap(({ tree, inverted, functions }) => [tree, inverted, functions]);
  const hiddenBelow = Math.max(...trees.map((tree) => tree.hidden_below_percent));
  const lostMetrics = run.totals.filter(({ name }) => !variants.some(({ metric }) => metric === name));
  const cut = (noun: string, rowsOf: (variant: Variant) => Rows) => {
    const page = variants.map(rowsOf).find((each) => each && each.rows.length < each.row_count);
    return page && `all but the largest ${formatCount(page.rows.length)} of ${formatCount(page.row_count)} ${noun}`;
  };
  const typed = new Set(collection_types.map(({ number }) => number)).size;
  const snapshots = classes.at(-1)?.snapshot ?? 0;
  const omissions = [
    hiddenBelow > 0 && `calls with less than ${hiddenBelow}% of the total (some trees keep smaller ones)`,
    trees.some((tree) => tree.rows.length < tree.row_count) && "the far ends of very deep stacks",
    cut("functions", (variant) => variant.methods),
    cut("lines", (variant) => variant.lines),
    cut("types", (variant) => variant.types),
    variants.some((variant) => lacksDetails(variant, run.knows)) && "the details of the smaller functions and types",
    collections &&
      collections.rows.length < collections.row_count &&
      `all but the first ${formatCount(collections.rows.length)} of ${formatCount(collections.row_count)} collections`,
    collections?.types && typed < collections.rows.length && `the types of all but the first ${typed} collections`,
    classes.length < snapshots && `all but the last ${classes.length} of ${snapshots} snapshots`,
    lostMetrics.length > 0 && `the metrics ${lostMetrics.map(({ name }) => name).join(", ")}`,
  ].filter(Boolean);
  const limits = `It cannot narrow the views to a time range or a thread, or filter the graph. ${wholeProfileAdvice}`;
  if (omissions.length === 0) return { level: "info", cause: "This is an exported copy.", next_step: limits };
  return {
    level: "info",
    cause: "This is an exported copy, with its smaller parts left out.",
    next_step: `Left out: ${omissions.join("; ")}. A search finds only what is here. ${limits}`,
  };
}

function lacksDetails(
  { methods, function_details, types, type_details }: Variant,
  knows: Knowledge | undefined,
): boolean {
  const trees = [
    ...function_details.flatMap((each) => [each.callers, each.callees]),
    ...type_details.map((each) => each.inverted),
  ];
  return (
    function_details.length < methods.row_count ||
    function_details.some(
      (each) => (knows?.lines === true && !each.source) || (knows?.machine_code === true && !each.disasm),
    ) ||
    type_details.length < (types?.row_count ?? 0) ||
    trees.some((tree) => tree.hidden_below_percent > 0)
  );
}
