// Measures a whole command from the outside, the same way for every tool.
import { spawn, spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

export type CommandLine = readonly [string, ...string[]];

/** Runs a command to its end and returns its standard output. */
export function output([program, ...words]: CommandLine): string {
  const done = spawnSync(program, words, { encoding: "utf8", maxBuffer: 1 << 30 });
  if (done.status !== 0) {
    throw new Error(`${[program, ...words].join(" ")} failed: ${done.error?.message ?? done.stderr}`);
  }
  return done.stdout;
}

export function wallSeconds(command: CommandLine): number {
  const start = performance.now();
  output(command);
  return (performance.now() - start) / 1000;
}

/** The process and all that descend from it. */
export function processTree(pid: string): string[] {
  try {
    const children = readdirSync(`/proc/${pid}/task`).flatMap(
      (thread) => readFileSync(`/proc/${pid}/task/${thread}/children`, "utf8").match(/\d+/g) ?? [],
    );
    return [pid, ...children.flatMap(processTree)];
  } catch {
    // It, or a thread of it, ended while we were reading.
    return [pid];
  }
}

/** A size from one of the process's files in /proc; 0 once it has ended. */
export function reportedBytes(pid: string, file: string, field: string): number {
  try {
    const text = readFileSync(`/proc/${pid}/${file}`, "utf8");
    return Number(new RegExp(`^${field}:\\s+(\\d+)`, "m").exec(text)?.[1] ?? 0) * 1024;
  } catch {
    return 0;
  }
}

/** Shared pages are split between their users, so a mapping that two of the processes hold counts once. */
function proportionalBytes(pid: string): number {
  return processTree(pid).reduce((sum, each) => sum + reportedBytes(each, "smaps_rollup", "Pss"), 0);
}

/** The most memory that the command's processes held together. Sampling slows them, so this is not timed. */
export async function peakBytes([program, ...words]: CommandLine): Promise<number> {
  const child = spawn(program, words, { stdio: "ignore" });
  let peak = 0;
  while (child.exitCode === null && child.signalCode === null) {
    peak = Math.max(peak, proportionalBytes(String(child.pid)));
    await sleep(5);
  }
  return peak;
}

export function median(values: readonly number[]): number {
  return [...values].sort((a, b) => a - b)[values.length >> 1] ?? NaN;
}

/** The median of each tool's measurements. They take turns, so that a busy moment costs them all alike. */
export async function inTurns<Tool extends string>(
  commands: Record<Tool, CommandLine>,
  rounds: number,
  measure: (command: CommandLine) => number | Promise<number>,
): Promise<Record<Tool, number>> {
  const tools = (Object.keys(commands) as Tool[]).map((tool) => ({ tool, values: [] as number[] }));
  for (let round = 0; round < rounds; round++) {
    for (const { tool, values } of tools) values.push(await measure(commands[tool]));
  }
  return Object.fromEntries(tools.map(({ tool, values }) => [tool, median(values)])) as Record<Tool, number>;
}

export function printTable(rows: string[][]): void {
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  for (const row of rows) {
    console.log(row.map((cell, at) => cell[at === 0 ? "padEnd" : "padStart"](widths[at] ?? 0)).join("  "));
  }
  console.log();
}
