// The details that are one of the views' own tables, asked about one subject.

import { TreeTable } from "../tables/tree_table.js";
import { typesTable } from "../tables/types_view.js";
import type { ViewContext } from "../view.js";
import type { DetailsPage } from "./page.js";

/** A function's callers, or a type's inverted call tree. */
export function backTracesPage(context: ViewContext): DetailsPage {
  const { abilities } = context;
  const title = "Back Traces";
  const tree = new TreeTable(context, title);
  const canInvertType = abilities.answers("heaplight/tree") && abilities.sets("invert");
  return {
    title,
    element: tree.element,
    isOffered: (_, about) =>
      ({ function: abilities.answers("heaplight/callers"), type: canInvertType, all: false })[about],
    show({ run, query }, subject) {
      if (subject?.frame) tree.show({ run, query }, { method: "heaplight/callers", function: subject.frame.key });
      else tree.show({ run, query: { ...query, type: subject?.type.key } }, { method: "heaplight/tree", invert: true });
    },
    enter: () => tree.enter(),
  };
}

export function mergedCalleesPage(context: ViewContext): DetailsPage {
  const [title, method] = ["Merged Callees", "heaplight/callees"] as const;
  const tree = new TreeTable(context, title);
  return {
    title,
    element: tree.element,
    isOffered: (_, about) => about === "function" && context.abilities.answers(method),
    show: (input, subject) => tree.show(input, { method, function: subject?.frame?.key }),
    enter: () => tree.enter(),
  };
}

export function allocatedTypesPage(context: ViewContext): DetailsPage {
  const table = typesTable(context, "Allocated Types", false);
  const isAnswered = context.abilities.answers(table.method);
  return {
    title: table.title,
    element: table.element,
    isOffered: (run, about) => about === "function" && isAnswered && (run.knows?.types ?? false),
    show: ({ run, query }, subject) => table.show({ run, query: { ...query, within: subject?.frame?.key } }),
    enter: () => table.enter(),
  };
}
