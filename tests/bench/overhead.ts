// Runs each workload unprofiled, under heaptrack and under Heaplight, in turns, and prints what each adds.
// usage: overhead.ts [WORKLOADS.cpp]
import { existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

import { type CommandLine, inTurns, median, output, peakBytes, printTable, wallSeconds } from "./measure";

const workloads = ["json", "containers", "deep", "threads"];
/** What Heaplight adds is no more than one run differs from the next, so it takes more runs to show than heaptrack. */
const timedRounds = 21;
const heaptrackRounds = 7;
const memoryRounds = 3;
const sampleBytes = "512KiB";
const heaplight = resolve(process.env.HEAPLIGHT_BINARY ?? "build/bin/heaplight");

/** Left to itself, heaptrack opens its viewer at the end and waits for it. */
function heaptrackOptions(): string[] {
  if (output(["heaptrack", "--help"]).includes("--record-only")) return ["--record-only"];
  if (existsSync(join(dirname(output(["which", "heaptrack"])), "heaptrack_gui"))) {
    throw new Error("This heaptrack always opens heaptrack_gui. Remove that, or install heaptrack 1.5 or later.");
  }
  return [];
}

/** A profiler that missed allocations would be quick for the wrong reason. */
function agreedAllocations(folder: string): number {
  const summary = output([heaplight, "report", join(folder, "heaplight.run"), "--json"]);
  const { totals } = JSON.parse(summary) as { totals: { name: string; total: number }[] };
  const ours = totals.find((metric) => metric.name === "alloc_objects")?.total ?? NaN;
  const file = readdirSync(folder).find((name) => name.startsWith("heaptrack.")) ?? "";
  const report = output(["heaptrack_print", "-p0", "-a0", "-T0", "-f", join(folder, file)]);
  const theirs = Number(/^calls to allocation functions: (\d+)/m.exec(report)?.[1]);
  // Each sees a few of the runtime's start-up allocations that the other does not.
  if (!(Math.abs(ours - theirs) <= 5)) {
    throw new Error(`Heaplight counted ${String(ours)} allocations and heaptrack ${String(theirs)}.`);
  }
  return ours;
}

type Tool = "heaptrack" | "heaplight" | "sampled";

/** The unprofiled time, and what each tool adds to the unprofiled run of its own round: a machine's speed drifts. */
function addedSeconds(commands: Record<Tool | "unprofiled", CommandLine>): Record<Tool | "unprofiled", number> {
  const [plain, heaptrack, exact, sampled]: [number[], number[], number[], number[]] = [[], [], [], []];
  for (let round = 0; round < timedRounds; round++) {
    const before = wallSeconds(commands.sampled);
    const unprofiled = wallSeconds(commands.unprofiled);
    plain.push(unprofiled);
    sampled.push(before - unprofiled);
    exact.push(wallSeconds(commands.heaplight) - unprofiled);
    if (round % (timedRounds / heaptrackRounds) === 0) heaptrack.push(wallSeconds(commands.heaptrack) - unprofiled);
  }
  return {
    unprofiled: median(plain),
    heaptrack: median(heaptrack),
    heaplight: median(exact),
    sampled: median(sampled),
  };
}

async function compare(source: string, folder: string): Promise<void> {
  const program = join(folder, "workloads");
  output(["c++", "-std=c++20", "-O2", "-g", "-pthread", source, "-o", program]);
  const options = heaptrackOptions();
  const times = [["Added time", "allocations", "unprofiled", "heaptrack", "Heaplight", "per allocation", "times less"]];
  const memory = [["Extra memory", "unprofiled", "heaptrack", "Heaplight"]];
  const sampling = [[`Sampled every ${sampleBytes}`, "Heaplight adds", "of the unprofiled time"]];
  let product = 1;

  for (const workload of workloads) {
    console.error(`${workload}…`);
    const commands: Record<"unprofiled" | "heaptrack" | "heaplight", CommandLine> = {
      unprofiled: [program, workload],
      heaptrack: ["heaptrack", ...options, "-o", join(folder, "heaptrack"), program, workload],
      heaplight: [heaplight, "run", "-o", join(folder, "heaplight.run"), "--", program, workload],
    };
    const sampled: CommandLine = [heaplight, "run", "--sample", sampleBytes, ...commands.heaplight.slice(2)];
    const seconds = addedSeconds({ ...commands, sampled });
    const { heaptrack: theirs, heaplight: ours } = seconds;
    const allocations = agreedAllocations(folder);
    // Noise can hide our time altogether. Claim no more than a hundredth of the run can show.
    const ratio = theirs / Math.max(ours, seconds.unprofiled / 100);
    product *= ratio;
    times.push([
      workload,
      allocations.toLocaleString("en"),
      ...[seconds.unprofiled, theirs, ours].map((value) => `${value.toFixed(3)} s`),
      `${((ours / allocations) * 1e9).toFixed(0)} ns`,
      ratio.toFixed(1),
    ]);

    const percent = (seconds.sampled / seconds.unprofiled) * 100;
    sampling.push([workload, `${seconds.sampled.toFixed(3)} s`, `${percent.toFixed(1)}%`]);

    const bytes = await inTurns(commands, memoryRounds, peakBytes);
    const sizes = [bytes.unprofiled, bytes.heaptrack - bytes.unprofiled, bytes.heaplight - bytes.unprofiled];
    memory.push([workload, ...sizes.map((value) => `${(value / 1e6).toFixed(1)} MB`)]);
  }

  times.push(["geometric mean", "", "", "", "", "", (product ** (1 / workloads.length)).toFixed(1)]);
  console.log(`\n${String(cpus().length)} × ${cpus()[0]?.model ?? ""}, ${output(["heaptrack", "--version"]).trim()}`);
  console.log(
    `Medians of runs in turns: ${String(timedRounds)} for time, of heaptrack ${String(heaptrackRounds)}, and ` +
      `${String(memoryRounds)} for memory.\n`,
  );
  printTable(times);
  printTable(sampling);
  printTable(memory);
}

const scratch = mkdtempSync(join(tmpdir(), "heaplight-bench-"));
try {
  await compare(process.argv[2] ?? "tests/bench/workloads.cpp", scratch);
} finally {
  rmSync(scratch, { recursive: true });
}
