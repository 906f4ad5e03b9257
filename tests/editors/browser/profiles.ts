// The profiles that the tests show.

import { execFile } from "node:child_process";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

import { tools } from "../support/tools.js";

/** Folded stacks with 1,000 in all. */
export const shop = `main;serve;parse_request;copy_header 500
main;serve;parse_request 100
main;serve;render;copy_header 250
main;load_settings 150
`;

/** Each would run a script, load a file or end the embedded data if it were taken for markup. */
export const hostileNames = [
  "</script><script>window.injected=1</script>",
  "<img/src=x/onerror=window.injected=1>",
  "<!--<script>",
  '"]}{{replies}}\\',
  "__proto__",
];

export const hostile = hostileNames.map((name, index) => `main;${name} ${100 - index}\n`).join("");

/** Folded stacks of 20,000 functions, a few large and most tiny, with names that do not compress. */
export function largeProfile(): string {
  let state = 1;
  const random = (bound: number) => (state = (state * 48271) % 2147483647) % bound;
  const names = Array.from({ length: 20_000 }, () => `f_${random(2 ** 30).toString(36)}_${random(2 ** 30)}`);
  return Array.from({ length: 30_000 }, (_, rank) => {
    const stack = [4, 16, 100, 1000, 20_000].map((bound) => names[random(bound)]);
    return `main;${stack.join(";")} ${Math.ceil(1e6 / (rank + 1))}\n`;
  }).join("");
}

/** Records inventory.cpp, and returns the run file. It has types, sizes, a timeline and machine code. */
export async function recordInventory(folder: string): Promise<string> {
  const run = (program: string, ...args: string[]) => promisify(execFile)(program, args, { cwd: folder });
  copyFileSync(fileURLToPath(new URL("inventory.cpp", import.meta.url)), join(folder, "inventory.cpp"));
  await run("c++", "-std=c++17", "-g", "-o", "inventory", "inventory.cpp");
  await run(tools.heaplight.path, "run", "-o", "inventory.run", "--", "./inventory");
  return join(folder, "inventory.run");
}
