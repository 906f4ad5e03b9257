// A runtime that traces only chosen classes has no allocations of any other, and that must not read as zero.

import type { Query, RunInfo } from "../../../protocol/generated/messages.js";
import type { Host } from "../host.js";
import type { Absence } from "../placeholder.js";
import { ViewLoader } from "../view_loader.js";
import type { QueryState } from "./query_state.js";

export class TypeTracing {
  private readonly loader: ViewLoader<"heaplight/types">;
  private untraced: { run: string; type: string | undefined } | undefined;

  constructor(
    host: Pick<Host, "request">,
    private readonly state: QueryState,
    onChange: () => void,
  ) {
    this.loader = new ViewLoader<"heaplight/types">(
      host,
      ({ rows: [row] }, { run, query }) => {
        this.untraced = row && row.alloc_objects === undefined ? { run, type: query?.type } : undefined;
        onChange();
      },
      // The view asks about the same type, and shows its own failure.
      () => undefined,
    );
  }

  /** Why the views have nothing to show for the query's type. It asks at each revision, since tracing can begin. */
  absenceOf({ run, revision, knows }: RunInfo, { type, metric }: Query): Absence | undefined {
    if (type === undefined || !knows?.instances || !metric?.startsWith("alloc_")) return undefined;
    this.loader.load("heaplight/types", { run, query: { type, metric: "inuse_objects" }, limit: 1 }, revision);
    if (this.untraced?.run !== run || this.untraced.type !== type) return undefined;
    return {
      icon: "warning",
      heading: "Unknown",
      advice: "This class was not traced, so its allocations were not recorded. Trace it in Classes, or with --trace.",
      offer: { label: "Show What Is in Use", act: () => this.state.setMetric(metric.replace("alloc_", "inuse_")) },
    };
  }
}
