// Answers the panel from the replies in the file. Only here, where there is no daemon, does a client sort and filter.

import type {
  FunctionViewParams,
  LineRow,
  Query,
  Requests,
  Sizes,
  SizesParams,
  Summary,
  TreeParams,
  ViewParams,
} from "../../../protocol/generated/messages.js";
import type { Calls, Host } from "../../panel/host.js";
import { baseName } from "../../panel/text.js";
import { follow, linkRows, rootsOf } from "./call_nodes.js";
import { classPage } from "./classes.js";
import { collectionPage } from "./collections.js";
import { flameOf } from "./flame.js";
import { omissionsNote, wholeProfileAdvice } from "./omissions.js";
import { listPage, matcherOf } from "./rows.js";
import type { PrunedTree, Replies, Variant } from "./replies.js";
import { treePage } from "./tree.js";

type Handler<Method extends keyof Calls> = (params: Calls[Method]["params"]) => Calls[Method]["result"];
type Handlers = { [Method in keyof Calls]?: Handler<Method> };

export function offlineHost(replies: Replies): Pick<Host, "request" | "answers" | "initialMetric"> {
  const handlers = handlersFor(replies);
  return {
    request<Method extends keyof Calls>(method: Method, params: Calls[Method]["params"]) {
      const handler: Handler<Method> | undefined = handlers[method];
      return new Promise<Calls[Method]["result"]>((resolve) => resolve(present(handler)(params)));
    },
    answers: {
      // Only the details are narrowed to a type or a function.
      query: ["metric", "filter", "just_my_code", "type", "within"],
      requests: Object.keys(handlers) as (keyof Requests)[],
      settings: ["sort", "invert", "hide_below_percent", "hot_path"],
    },
    initialMetric: replies.metric,
  };
}

function handlersFor(replies: Replies): Handlers {
  const { run, variants, classes = [] } = replies;
  const totals = run.totals.filter(({ name }) => variants.some(({ metric }) => metric === name));
  const runs = [{ ...run, totals, notes: [...run.notes, omissionsNote(replies)] }];

  const variant = ({ query: { metric = totals[0]?.name, just_my_code = false } = {} }: ViewParams) =>
    present(variants.find((each) => each.metric === metric && each.just_my_code === just_my_code));
  const ofFunction = (params: ViewParams, key: string | undefined) =>
    present(variant(params).function_details.find((details) => details.key === key));
  const ofNamedOrLargest = (params: FunctionViewParams) =>
    ofFunction(params, params.function ?? variant(params).function_details[0]?.key);
  const ofType = (params: ViewParams) =>
    present(variant(params).type_details.find((details) => details.key === params.query?.type));
  const classesAt = (number: number | undefined) =>
    present(number === undefined ? classes.at(-1) : classes.find(({ snapshot }) => snapshot === number));
  const rowsOf = (tree: PrunedTree, params: TreeParams) => treePage(tree, params, variant(params).root.total);
  const unfiltered = (params: TreeParams) => ({ ...params, query: { ...params.query, filter: undefined } });
  /** The views that hold only what the query is narrowed to. */
  const narrowed = (params: ViewParams): Pick<Variant, "types" | "sizes"> => {
    const { type, within }: Query = params.query ?? {};
    if (type !== undefined) return ofType(params);
    return within === undefined ? variant(params) : ofFunction(params, within);
  };

  return {
    "heaplight/runs": () => ({ runs }),
    "heaplight/summary": (params) => filteredSummary(variant(params).summary, params),
    "heaplight/flame": (params) => flameOf(variant(params), params),
    "heaplight/tree": (params) => {
      if (params.query?.type !== undefined) return rowsOf(ofType(params).inverted, params);
      return rowsOf(variant(params)[params.invert ? "inverted" : "tree"], params);
    },
    "heaplight/functions": (params) => rowsOf(variant(params).functions, params),
    "heaplight/callers": (params) => rowsOf(ofFunction(params, params.function).callers, unfiltered(params)),
    "heaplight/callees": (params) => rowsOf(ofFunction(params, params.function).callees, unfiltered(params)),
    "heaplight/methods": (params) => listPage(variant(params).methods, params),
    "heaplight/lines": (params) => listPage(present(variant(params).lines), params, lineMatcherOf(params)),
    "heaplight/types": (params) => listPage(present(narrowed(params).types), params),
    "heaplight/sizes": (params) => present((siteOf(variant(params), params) ?? narrowed(params)).sizes),
    "heaplight/timeline": () => present(replies.timeline),
    "heaplight/collections": (params) => collectionPage(present(replies.collections), replies, params),
    "heaplight/classes": (params) => ({
      ...classPage(classesAt(params.snapshot), params.against ? classesAt(params.against) : undefined, params),
      snapshots: classes.flatMap(({ snapshots }) => snapshots),
    }),
    "heaplight/graph": (params) => {
      if (params.query?.filter)
        throw new Error("An exported file cannot filter its graph. Clear the filter to see it.");
      return variant(params).graph;
    },
    "heaplight/peek": (params) => present(ofNamedOrLargest(params).peek),
    "heaplight/source": (params) => present(ofNamedOrLargest(params).source),
    "heaplight/disasm": (params) => present(ofNamedOrLargest(params).disasm),
  };
}

function filteredSummary(summary: Summary, { query }: ViewParams): Summary {
  const matches = matcherOf(query);
  if (!matches) return summary;
  return {
    ...summary,
    top_lines: summary.top_lines.filter(matches),
    in_use_lines: summary.in_use_lines.filter(matches),
    temporary_lines: summary.temporary_lines?.filter(matches),
    advice: summary.advice?.filter(({ line }) => line && matches(line)),
  };
}

/** A line matches by its file's name too. */
function lineMatcherOf({ query }: ViewParams): ((row: LineRow) => boolean) | undefined {
  const matches = matcherOf(query);
  return matches && ((row) => matches(row) || matches({ name: baseName(row.source?.file ?? ""), label: "" }));
}

/** Undefined unless the parameters name a node or a line. */
function siteOf({ tree, lines }: Variant, { path, line }: SizesParams): { sizes?: Sizes } | undefined {
  if (path?.length) return present(follow(rootsOf(linkRows(tree.rows)), path)[path.length - 1]).row;
  const isAtLine = ({ source }: LineRow) => source?.file === line?.file && source?.line === line?.line;
  return line && present(lines?.rows.find((row) => row.sizes && isAtLine(row)));
}

function present<Value>(value: Value | undefined): Value {
  if (value === undefined) throw new Error(`This was left out to keep the file small. ${wholeProfileAdvice}`);
  return value;
}
