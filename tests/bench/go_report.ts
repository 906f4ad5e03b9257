// Times a Go test from start to report: with `go test -memprofile` and `go tool pprof -top`, and with Heaplight.
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

import { median, output, printTable, wallSeconds } from "./measure";

const rounds = 7;
const test = "TestNewBoard";
const heaplight = resolve(process.env.HEAPLIGHT_BINARY ?? "build/bin/heaplight");

function withPprof(rate: string): number {
  const flags = [`-run=^${test}$`, `-memprofilerate=${rate}`, "-memprofile=../heap.pprof", "-o", "../test"];
  return (
    wallSeconds(["go", "test", "-vet=off", ...flags]) +
    wallSeconds(["go", "tool", "pprof", "-top", "../test", "../heap.pprof"])
  );
}

function withHeaplight(rate: string): number {
  return wallSeconds([heaplight, "test", "server_test.go", "--name", test, "--sample", rate]);
}

function compare(): void {
  const source = readFileSync("board.go", "utf8");
  // Each edit is new, so that neither tool finds the other's work in Go's build cache.
  const edit = (): void => {
    writeFileSync("board.go", `${source}\nvar edited = ${String(Date.now())}\n`);
  };
  const rows = [["Go, start to report", "rate", "go test + pprof", "Heaplight", "times less"]];
  for (const [state, prepare] of Object.entries({ "After an edit": edit, Unchanged: (): void => undefined })) {
    for (const rate of ["1", "4096"]) {
      const times = [withPprof, withHeaplight].map((tool) => ({ tool, seconds: [] as number[] }));
      // The first round fills the caches.
      for (let round = 0; round <= rounds; round++) {
        for (const { tool, seconds } of times) {
          prepare();
          seconds.push(tool(rate));
        }
      }
      const [theirs = NaN, ours = NaN] = times.map(({ seconds }) => median(seconds.slice(1)));
      rows.push([state, rate, `${theirs.toFixed(3)} s`, `${ours.toFixed(3)} s`, (theirs / ours).toFixed(1)]);
    }
  }
  console.log(`${output(["go", "version"]).trim()}. Medians of ${String(rounds)} runs, in turns.\n`);
  printTable(rows);
}

const scratch = mkdtempSync(join(tmpdir(), "heaplight-bench-"));
try {
  cpSync("examples/go-server", join(scratch, "server"), { recursive: true });
  process.chdir(join(scratch, "server"));
  process.env.GOCACHE = output(["go", "env", "GOCACHE"]).trim();
  process.env.XDG_CACHE_HOME = process.env.XDG_STATE_HOME = scratch;
  compare();
} finally {
  rmSync(scratch, { recursive: true });
}
