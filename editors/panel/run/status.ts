// Words for how a run stands.

import type { BuildInfo, MetricTotal, ProfileTestParams, RunInfo } from "../../../protocol/generated/messages.js";
import { certaintyOf } from "../figures.js";
import type { IconName } from "../icons.js";
import type { Absence } from "../placeholder.js";
import { baseName, printable } from "../text.js";

export interface Status {
  icon: IconName;
  text: string;
}

const linuxSignals: Record<number, string> = {
  4: "SIGILL",
  5: "SIGTRAP",
  6: "SIGABRT",
  7: "SIGBUS",
  8: "SIGFPE",
  9: "SIGKILL",
  11: "SIGSEGV",
  13: "SIGPIPE",
  15: "SIGTERM",
};

export function isActive(run: RunInfo): boolean {
  return run.state === "preparing" || run.state === "running";
}

/** A collector's log has none: only a timeline and collections. */
export function hasStacks(run: RunInfo): boolean {
  return run.knows?.stacks ?? true;
}

/** Only a test's run that ended by itself is in its history. */
export function canBePinned(run: RunInfo): boolean {
  return run.test_id !== undefined && run.state === "finished" && run.result !== "stopped";
}

/** How to ask for a run's test again. */
export function testOf({ test, title }: RunInfo): ProfileTestParams {
  return { uri: `file://${(test?.file ?? "").split("/").map(encodeURIComponent).join("/")}`, name: title };
}

export function statusOf(run: RunInfo): Status {
  switch (run.state) {
    case "preparing":
      return { icon: "busy", text: "Preparing" };
    case "running":
      return { icon: "busy", text: "Running" };
    case "finished":
      return outcomeOf(run);
    case "incomplete":
      return { icon: "warning", text: "Incomplete" };
    case "cancelled":
      return { icon: "stopped", text: "Cancelled" };
    case "error":
      return { icon: "error", text: "Not profiled" };
  }
}

export function outcomeOf({ result, exit_code, signal }: Pick<RunInfo, "result" | "exit_code" | "signal">): Status {
  switch (result) {
    case "passed":
      return { icon: "passed", text: "Passed" };
    case "failed":
      return { icon: "error", text: "Failed" };
    case "skipped":
      return { icon: "info", text: "Skipped" };
    case "stopped":
      return { icon: "stopped", text: "Stopped" };
    case "crashed":
      return { icon: "error", text: signal ? `Crashed (${linuxSignals[signal] ?? `signal ${signal}`})` : "Crashed" };
    case "exited":
      return exit_code ? { icon: "warning", text: `Exited with ${exit_code}` } : { icon: "passed", text: "Exited" };
    case undefined:
      return { icon: "info", text: "Finished" };
  }
}

/** `orders_test · Debug · build/`. A build for a framework has no other folder, so that is named instead. */
export function describeBuild(build: BuildInfo): string {
  const folder = build.is_private ? "private build" : `${baseName(build.folder)}/`;
  const place = build.preset && !build.is_private ? `preset ${build.preset}` : folder;
  return printable([build.target, build.configuration, build.framework ?? place].filter(Boolean).join(" · "));
}

export function isLeakMetric(name: string): boolean {
  return name === "leak_space" || name === "leak_objects";
}

/** Why a run has nothing to draw in a metric; undefined if it has something. */
export function absenceOf(run: RunInfo, metric: MetricTotal | undefined): Absence | undefined {
  if (metric && metric.total !== 0) return undefined;
  const hasAllocated = run.totals.some(({ total }) => total !== 0);
  const label = printable(metric?.label ?? "");
  switch (run.state) {
    case "preparing":
      return { icon: "busy", heading: "Getting the test ready", advice: run.activity };
    case "running":
      return { icon: "busy", heading: hasAllocated ? `${label}: none yet` : "Waiting for the first allocation" };
    case "cancelled":
      return { icon: "stopped", heading: "Cancelled", advice: "The run was stopped before it had a profile." };
    case "error":
      return { icon: "error", heading: "No profile", cause: run.error?.cause, advice: run.error?.next_step };
    case "incomplete":
      return { icon: "warning", heading: "Unknown", advice: "The run's file was cut off before any were recorded." };
    case "finished":
      break;
  }
  const certainty = certaintyOf(run);
  if (!metric || certainty === "lower-bound") {
    return { icon: "warning", heading: "Unknown", advice: "Heaplight could not see this run's allocations." };
  }
  if (certainty === "estimate") {
    return { icon: "info", heading: "No samples", advice: "Small allocations may have fallen between samples." };
  }
  if (!hasAllocated) return { icon: "passed", heading: "No allocations", advice: "This run did not use the heap." };
  if (isLeakMetric(metric.name)) {
    return { icon: "passed", heading: "Nothing lost", advice: "Whatever is still in use can still be reached." };
  }
  return metric.name === "inuse_space" || metric.name === "inuse_objects"
    ? { icon: "passed", heading: "Nothing left in use", advice: "Every byte that this run allocated was freed." }
    : { icon: "info", heading: `${label}: none` };
}
