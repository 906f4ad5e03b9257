// Shows that the daemon holds no more after hundreds of runs than after its first few dozen.
// The arguments name the runtimes to measure: native, go, dotnet or dart. Without any, it measures all.
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";

import type { ProfileTestParams } from "../../protocol/generated/messages.js";
import { copyBuiltExample } from "../e2e/built_example";
import { type DaemonClient, startDaemon } from "../editors/support/daemon_client";
import { repository } from "../editors/support/tools";
import { printTable } from "./measure";

interface Subject {
  example: string;
  file: string;
  name: string;
  /** After how many runs to look. The first is past the 20 that the daemon keeps. */
  looks: number[];
}

const subjects: Record<string, Subject> = {
  native: {
    example: "orders",
    file: "tests/report_test.cpp",
    name: "OrderReport.AddsUpACustomersOrders",
    looks: [50, 500, 2500],
  },
  go: { example: "go-server", file: "server_test.go", name: "TestNewBoard", looks: [50, 100] },
  dotnet: {
    example: "dotnet-orders",
    file: "Orders.Tests/OrderTests.cs",
    name: "Orders.Tests.OrderTests.PrintsAPackingList",
    looks: [50, 100],
  },
  dart: { example: "dart-feed", file: "feed.dart", name: "main", looks: [50, 100] },
};

async function copyExample(example: string, scratch: string): Promise<string> {
  if (example === "orders") return copyBuiltExample(scratch);
  const filter = (path: string) => !["bin", "obj"].includes(basename(path));
  cpSync(join(repository, "examples", example), join(scratch, example), { recursive: true, filter });
  return join(scratch, example);
}

/** Of every ten, one is stopped as soon as it is heard of, one once it runs, and one names no test. */
async function makeRun(daemon: DaemonClient, test: ProfileTestParams, number: number): Promise<void> {
  const kind = number % 10;
  daemon.output = "";
  daemon.onRunUpdated = ({ run, state }) => {
    const isDue = kind === 3 || (kind === 6 && state === "running");
    if (!isDue) return;
    daemon.onRunUpdated = () => undefined;
    void daemon.request("heaplight/stop", { run });
  };
  const { run, result, error } = await daemon.request(
    "heaplight.profileTest",
    kind === 9 ? { ...test, name: "Missing" } : test,
  );
  if (kind === 3 || kind === 6 || kind === 9) return;
  if (result !== "passed" && result !== "exited") throw new Error(`Run ${run}: ${error?.cause ?? String(result)}`);
  for (const view of ["summary", "flame", "tree", "methods", "lines", "timeline", "history"] as const) {
    await daemon.request(`heaplight/${view}`, { run });
  }
}

function holdings(pid: string, temporary: string): string[] {
  const read = (file: string) => readFileSync(`/proc/${pid}/${file}`, "utf8");
  const threads = readdirSync(`/proc/${pid}/task`);
  const children = threads.flatMap((thread) => read(`task/${thread}/children`).match(/\d+/g) ?? []);
  const megabytes = (Number(/^VmRSS:\s+(\d+)/m.exec(read("status"))?.[1]) * 1024) / 1e6;
  const mappings = read("maps").trimEnd().split("\n");
  const lists = [readdirSync(`/proc/${pid}/fd`), threads, mappings, children, readdirSync(temporary)];
  return [`${megabytes.toFixed(1)} MB`, ...lists.map((list) => String(list.length))];
}

async function measure({ example, file, name, looks }: Subject, scratch: string): Promise<string[][]> {
  const uri = pathToFileURL(join(await copyExample(example, scratch), file)).href;
  const temporary = join(scratch, "tmp");
  mkdirSync(temporary);
  process.env.TMPDIR = temporary;
  const daemon = await startDaemon(scratch);
  const rows: string[][] = [];
  try {
    for (let number = 1; number <= Math.max(...looks); number++) {
      await makeRun(daemon, { uri, name, arguments: [] }, number);
      if (!looks.includes(number)) continue;
      // A run's thread ends just after the reply.
      await sleep(500);
      rows.push([String(number), ...holdings(String(daemon.pid), temporary)]);
    }
    return rows;
  } finally {
    await daemon.stop();
  }
}

const table = [["One daemon", "runs", "RSS", "descriptors", "threads", "mappings", "children", "temporary files"]];
const named = process.argv.slice(2);
const parent = realpathSync(tmpdir());
for (const [runtime, subject] of Object.entries(subjects)) {
  if (named.length > 0 && !named.includes(runtime)) continue;
  const scratch = mkdtempSync(join(parent, "heaplight-bench-"));
  try {
    for (const row of await measure(subject, scratch)) table.push([runtime, ...row]);
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
printTable(table);
