// Shows what ten times the work costs, and how long a code lens takes while a large workspace's tests are listed.
import { mkdtempSync, realpathSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { startDaemon } from "../editors/support/daemon_client";
import { tools } from "../editors/support/tools";
import { writeDistinctStacks } from "./distinct_stacks";
import { type CommandLine, inTurns, median, output, peakBytes, printTable, wallSeconds } from "./measure";

const timedRounds = 7;
const memoryRounds = 3;
const workloads = { allocations: 2_000_000, threads: 100, stacks: 20_000, milliseconds: 300 };
const importedStacks = 50_000;
const testFiles = 1000;
const testsPerFile = 10;

/** `prepare` gives the command for a count, and the file that it writes or reads. */
async function growth(title: string, count: number, prepare: (count: number) => [CommandLine, string]) {
  const [[once, small], [tenfold, large]] = [prepare(count), prepare(10 * count)];
  const seconds = await inTurns({ once, tenfold }, timedRounds, wallSeconds);
  const bytes = await inTurns({ once, tenfold }, memoryRounds, peakBytes);
  const cell = (one: number, ten: number, unit: string, digits: number) =>
    `${one.toFixed(digits)} → ${ten.toFixed(digits)} ${unit} (× ${(ten / one).toFixed(1)})`;
  return [
    `${count.toLocaleString("en")} ${title}`,
    cell(seconds.once, seconds.tenfold, "s", 2),
    cell(bytes.once / 1e6, bytes.tenfold / 1e6, "MB", 0),
    cell(statSync(small).size / 1e3, statSync(large).size / 1e3, "kB", 0),
  ];
}

async function measureGrowth(scratch: string): Promise<void> {
  const program = join(scratch, "scaling");
  output(["c++", "-std=c++20", "-O2", "-g", "-pthread", "tests/bench/scaling.cpp", "-o", program]);
  const rows = [["Ten times", "time", "memory", "file"]];
  for (const [workload, base] of Object.entries(workloads)) {
    const run = (count: number): [CommandLine, string] => {
      const file = join(scratch, `${workload}-${count}.run`);
      return [[tools.heaplight.path, "run", "-o", file, "--", program, workload, String(count)], file];
    };
    rows.push(await growth(workload, base, run));
  }
  const report = (count: number): [CommandLine, string] => {
    const file = join(scratch, `${count}.pb.gz`);
    writeDistinctStacks(file, count);
    return [[tools.heaplight.path, "report", file, "--view", "methods"], file];
  };
  rows.push(await growth("stacks of a pprof file", importedStacks, report));
  console.log(`Medians of ${timedRounds} runs for time and ${memoryRounds} for memory, in turns.\n`);
  printTable(rows);
}

function writeTests(file: string, suite: string): string {
  const body = "  const Order order = parse(text);\n  EXPECT_EQ(order.lines.size(), 3);\n".repeat(5);
  const tests = Array.from({ length: testsPerFile }, (_, number) => `TEST(${suite}, Case${number}) {\n${body}}\n`);
  writeFileSync(file, ["#include <gtest/gtest.h>\n", ...tests].join("\n"));
  return pathToFileURL(file).href;
}

async function milliseconds(work: Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work;
  return performance.now() - start;
}

async function measureListing(scratch: string): Promise<void> {
  const uris = Array.from({ length: testFiles }, (_, at) => writeTests(join(scratch, `${at}_test.cpp`), `Suite${at}`));
  const daemon = await startDaemon(scratch);
  const lens = () => milliseconds(daemon.lenses(uris[0] ?? ""));
  const times = { "Listing them all": [] as number[], "A code lens, idle": [] as number[] };
  const meanwhile: number[] = [];
  try {
    for (let round = 0; round < timedRounds; round++) {
      times["A code lens, idle"].push(await lens());
      const lists = uris.map((uri) => daemon.request("heaplight/tests", { uri }));
      const listing = milliseconds(Promise.all(lists));
      await lists[0];
      meanwhile.push(await lens());
      times["Listing them all"].push(await listing);
      const found = (await Promise.all(lists)).flatMap(({ tests }) => tests).length;
      if (found !== testFiles * testsPerFile) throw new Error(`Only ${found} tests were found.`);
    }
  } finally {
    await daemon.stop();
  }
  const rows = Object.entries({ ...times, "A code lens, meanwhile": meanwhile });
  printTable([
    [`${(testFiles * testsPerFile).toLocaleString("en")} tests in ${testFiles.toLocaleString("en")} files`, "median"],
    ...rows.map(([title, values]) => [title, `${median(values).toFixed(1)} ms`]),
  ]);
}

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "heaplight-bench-")));
try {
  process.env.XDG_CACHE_HOME = process.env.XDG_STATE_HOME = scratch;
  await measureGrowth(scratch);
  await measureListing(scratch);
} finally {
  rmSync(scratch, { recursive: true });
}
