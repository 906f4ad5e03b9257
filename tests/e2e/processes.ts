// Finds the processes that one test started, whoever their parent has become.

import { readdirSync, readFileSync } from "node:fs";

export interface Process {
  pid: number;
  command: string[];
}

/** Those that inherited `marker`, an entry of the environment such as `NAME=value` that no other process has. */
export function processesWith(marker: string): Process[] {
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      try {
        const read = (file: string) => readFileSync(`/proc/${pid}/${file}`, "utf8").split("\0");
        return read("environ").includes(marker) ? [{ pid: Number(pid), command: read("cmdline") }] : [];
      } catch {
        // It has just ended, or is another user's.
        return [];
      }
    });
}

export function kill(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ESRCH") throw error;
  }
}
