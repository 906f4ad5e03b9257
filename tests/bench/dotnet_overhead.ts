// Runs each .NET workload unprofiled, under EventPipe and under Heaplight, in turns, and prints what each adds.
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";

import { type CommandLine, inTurns, output, printTable, wallSeconds } from "./measure";

const workloads = { shallow: "3 frames", deep: "33 frames", tree: "a tree, 2 to 11 frames" };
const rounds = 7;
const heaplight = resolve(process.env.HEAPLIGHT_BINARY ?? "build/bin/heaplight");
/** An order takes 48 bytes. */
const bytesPerHundredOrders = "4800";

/**
 * The runtime writes an event with a stack for every allocation when both of its sampling keywords are on. The others
 * are for type names, collections and what survives them. The buffer is large enough to drop nothing.
 */
function eventPipe(trace: string): string[] {
  const keywords = 0x200000 | 0x2000000 | 0x80000 | 0x1000000 | 0x1 | 0x400000;
  return [
    "DOTNET_EnableEventPipe=1",
    `DOTNET_EventPipeOutputPath=${trace}`,
    `DOTNET_EventPipeConfig=Microsoft-Windows-DotNETRuntime:0x${keywords.toString(16)}:4`,
    "DOTNET_EventPipeCircularMB=2048",
  ];
}

function ordersIn(run: string): number {
  const report = output([heaplight, "report", run, "--view", "types", "--json"]);
  const { rows } = JSON.parse(report) as { rows: { name: string; alloc_objects: number }[] };
  return rows.find((row) => row.name === "Order")?.alloc_objects ?? NaN;
}

async function compare(folder: string): Promise<void> {
  cpSync("tests/bench/dotnet", folder, { recursive: true });
  output(["dotnet", "build", "--disable-build-servers", "-c", "Release", "-o", join(folder, "out"), folder]);
  const program: CommandLine = ["dotnet", join(folder, "out/Workloads.dll")];
  const [trace, exact, sampled] = [join(folder, "all.nettrace"), join(folder, "all.run"), join(folder, "some.run")];
  const table = [
    ["Added per allocation", "allocations", "unprofiled", "EventPipe", "Heaplight", "times less", "1 in 100"],
  ];

  for (const [workload, label] of Object.entries(workloads)) {
    console.error(`${workload}…`);
    const commands: Record<"unprofiled" | "theirs" | "ours" | "sampled", CommandLine> = {
      unprofiled: [...program, workload],
      theirs: ["env", ...eventPipe(trace), ...program, workload],
      ours: [heaplight, "run", "-o", exact, "--", ...program, workload],
      sampled: [heaplight, "run", "-o", sampled, "--sample", bytesPerHundredOrders, "--", ...program, workload],
    };
    const seconds = await inTurns(commands, rounds, wallSeconds);

    // A profiler that missed allocations would be quick for the wrong reason.
    const [orders, traced, estimate] = [
      ordersIn(exact),
      Number(output([...program, "count", trace])),
      ordersIn(sampled),
    ];
    if (orders !== traced || !(Math.abs(estimate - orders) < orders / 20)) {
      throw new Error(
        `Heaplight counted ${String(orders)} orders and estimated ${String(estimate)}; EventPipe has ${String(traced)}.`,
      );
    }
    const added = (total: number) => ((total - seconds.unprofiled) / orders) * 1e9;
    table.push([
      label,
      orders.toLocaleString("en"),
      `${seconds.unprofiled.toFixed(3)} s`,
      `${added(seconds.theirs).toFixed(0)} ns`,
      `${added(seconds.ours).toFixed(0)} ns`,
      (added(seconds.theirs) / added(seconds.ours)).toFixed(1),
      `${added(seconds.sampled).toFixed(0)} ns`,
    ]);
  }

  console.log(
    `\n${String(cpus().length)} × ${cpus()[0]?.model ?? ""}, .NET SDK ${output(["dotnet", "--version"]).trim()}`,
  );
  console.log(`Medians of ${String(rounds)} runs of the whole command, in turns.\n`);
  printTable(table);
}

const scratch = mkdtempSync(join(tmpdir(), "heaplight-bench-"));
try {
  await compare(scratch);
} finally {
  rmSync(scratch, { recursive: true });
}
