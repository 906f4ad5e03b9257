// Times the top list of a million distinct stacks beside `go tool pprof -top`, then each view of them, then zooming.
// usage: huge_profile.ts [--no-peer] [PPROF_FILE]
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";

import type { Query } from "../../protocol/generated/messages.js";
import { type DaemonClient, startDaemon } from "../editors/support/daemon_client";
import { tools } from "../editors/support/tools";
import { writeDistinctStacks } from "./distinct_stacks";
import { timeZooms } from "./flame_zoom";
import { type CommandLine, median, output, printTable, processTree, reportedBytes } from "./measure";

const stacks = 1_000_000;
const rounds = 7;

/** The kernel's own mark, which unlike PSS costs the process nothing to read. */
const highestResidentBytes = (pid: string) => reportedBytes(pid, "status", "VmHWM");

interface Cost {
  seconds: number;
  bytes: number;
  report: string;
}

async function costOf([program, ...words]: CommandLine): Promise<Cost> {
  const cost = { seconds: 0, bytes: 0, report: "" };
  const start = performance.now();
  const child = spawn(program, words, { stdio: ["ignore", "pipe", "ignore"] });
  child.stdout.on("data", (piece: Buffer) => (cost.report += piece.toString()));
  const look = () => (cost.bytes = Math.max(cost.bytes, ...processTree(String(child.pid)).map(highestResidentBytes)));
  const timer = setInterval(look, 10);
  await once(child, "close");
  clearInterval(timer);
  if (child.exitCode !== 0) throw new Error(`${[program, ...words].join(" ")} failed.`);
  return { ...cost, seconds: (performance.now() - start) / 1000 };
}

/** A tool that dropped stacks would be quick for the wrong reason. */
function checkAgreement(file: string, pprofReport: string): void {
  const methods = output([tools.heaplight.path, "report", file, "--view", "methods", "--json"]);
  const { rows } = JSON.parse(methods) as { rows: { name: string; self: number; total: number }[] };
  const ours = new Map(rows.map(({ name, self, total }) => [name, `${self} ${total}`]));
  const theirs = [...pprofReport.matchAll(/^ *(\d+)B? +\S+% +\S+% +(\d+)B? +\S+% +(.+?)(?: \([a-z-]+\))?$/gm)];
  const other = theirs.find(([, self, total, name]) => ours.get(name ?? "") !== `${self} ${total}`);
  if (other || theirs.length === 0) throw new Error(`The top lists differ: ${other?.[0] ?? "pprof's is empty"}`);
}

async function compareTopLists(file: string): Promise<void> {
  // Go builds the tool on its first use.
  output(["go", "tool", "-n", "pprof"]);
  const costs = { pprof: [] as Cost[], Heaplight: [] as Cost[] };
  for (let round = 0; round < rounds; round++) {
    costs.pprof.push(await costOf(["go", "tool", "pprof", "-top", "-unit=B", file]));
    costs.Heaplight.push(await costOf([tools.heaplight.path, "report", file, "--view", "methods"]));
  }
  checkAgreement(file, costs.pprof[0]?.report ?? "");
  const row = (title: string, figure: (cost: Cost) => number, unit: string, digits: number) => {
    const [theirs, ours] = [median(costs.pprof.map(figure)), median(costs.Heaplight.map(figure))];
    return [title, ...[theirs, ours].map((each) => `${each.toFixed(digits)} ${unit}`), (theirs / ours).toFixed(1)];
  };
  console.log(`${output(["go", "version"]).trim()}. Medians of ${rounds} runs, in turns.\n`);
  printTable([
    ["Top list", "go tool pprof", "Heaplight", "times less"],
    row("Time", ({ seconds }) => seconds, "s", 2),
    row("Memory", ({ bytes }) => bytes / 1e6, "MB", 0),
  ]);
}

/** The requests that the panel makes. */
async function viewsOf(daemon: DaemonClient, file: string, baselineFile: string) {
  const { run, knows } = await daemon.request("heaplight/open", { path: file });
  const baseline = (await daemon.request("heaplight/open", { path: baselineFile })).run;
  const page = { run, limit: 100 };
  const flame = (query: Query, zoom: string[] = []) =>
    daemon.request("heaplight/flame", { run, query, zoom, min_share: 0.002 });

  const chosen = { key: "", name: "", path: [] as string[] };
  const choose = async () => {
    const { nodes } = await flame({});
    const path = nodes.slice(1, 21).filter(({ depth }, index) => depth === index + 1);
    Object.assign(chosen, path.at(-1), { path: path.map(({ key }) => key) });
  };
  const of = () => ({ ...page, function: chosen.key });
  // As it is while a name is being typed: nearly every function matches.
  const broad = () => ({ filter: chosen.name.slice(0, 2) });
  const narrow = () => ({ filter: chosen.name });
  const tree = (query: Query, invert = false) => daemon.request("heaplight/tree", { ...page, query, invert });
  return {
    Summary: () => daemon.request("heaplight/summary", { run }),
    Flame: choose,
    "Flame, zoomed": () => flame({}, chosen.path),
    "Flame, searched": () => flame(narrow()),
    "Lines of a flame's block": () => daemon.request("heaplight/nodeLines", { run, path: chosen.path }),
    Methods: () => daemon.request("heaplight/methods", page),
    "Methods, searched": () => daemon.request("heaplight/methods", { ...page, query: broad() }),
    "By module": () => daemon.request("heaplight/functions", page),
    ...(knows?.lines && {
      Lines: () => daemon.request("heaplight/lines", page),
      Source: () => daemon.request("heaplight/source", of()),
    }),
    Tree: () => tree({}),
    "Tree, searched": () => tree(narrow()),
    "Tree, with nearly all matching": () => tree(broad()),
    "Inverted tree": () => tree({}, true),
    "Inverted tree, searched": () => tree(narrow(), true),
    "Inverted tree, with nearly all matching": () => tree(broad(), true),
    "Tree, with recursion folded": () => daemon.request("heaplight/tree", { ...page, fold_recursion: true }),
    Callers: () => daemon.request("heaplight/callers", of()),
    Callees: () => daemon.request("heaplight/callees", of()),
    Peek: () => daemon.request("heaplight/peek", of()),
    Graph: () => daemon.request("heaplight/graph", { run }),
    "Flame, just my code": () => flame({ just_my_code: true }),
    "Methods, compared": () => daemon.request("heaplight/methods", { ...page, query: { baseline } }),
    "Flame, compared": () => flame({ baseline }),
    "Tree, compared": () => tree({ baseline }),
    "Summary, compared": () => daemon.request("heaplight/summary", { run, query: { baseline } }),
  };
}

async function timeViews(file: string, scratch: string): Promise<void> {
  const baseline = join(scratch, "baseline.pb.gz");
  copyFileSync(file, baseline);
  const daemon = await startDaemon(scratch);
  try {
    const rows = [["View", "first", `median of ${rounds}`]];
    for (const [title, ask] of Object.entries(await viewsOf(daemon, file, baseline))) {
      const times: number[] = [];
      for (let round = 0; round < rounds; round++) {
        const start = performance.now();
        await ask();
        times.push(performance.now() - start);
      }
      rows.push([title, ...[times[0] ?? NaN, median(times)].map((time) => `${time.toFixed(0)} ms`)]);
    }
    printTable(rows);
  } finally {
    await daemon.stop();
  }
}

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "heaplight-bench-")));
try {
  const { values, positionals } = parseArgs({ options: { "no-peer": { type: "boolean" } }, allowPositionals: true });
  const [given] = positionals;
  const file = given ? realpathSync(given) : join(scratch, "stacks.pb.gz");
  if (!given) writeDistinctStacks(file, stacks);
  if (!values["no-peer"]) await compareTopLists(file);
  await timeViews(file, scratch);
  await timeZooms(file);
} finally {
  rmSync(scratch, { recursive: true });
}
