// Finds the `heaplight` program.

import { accessSync, constants, existsSync, statSync } from "node:fs";
import { delimiter, isAbsolute, join, resolve } from "node:path";

export interface Surroundings {
  platform: NodeJS.Platform;
  /** The value of `PATH`. */
  path: string;
  home: string;
  workspaceFolders: string[];
}

/** Its message gives the cause and the next step. */
export class BinaryNotFound extends Error {}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function candidatesFor(name: string, { path, home, workspaceFolders }: Surroundings): string[] {
  // A relative entry of PATH would mean whatever folder the editor happened to start in.
  if (!name.includes("/"))
    return path
      .split(delimiter)
      .filter(isAbsolute)
      .map((folder) => join(folder, name));
  if (name.startsWith("~/")) return [join(home, name.slice(2))];
  if (isAbsolute(name)) return [name];
  return workspaceFolders.map((folder) => resolve(folder, name.replace(/^\$\{workspaceFolder\}\//, "")));
}

/** `setting` is the value of `heaplight.path`. */
export function findBinary(setting: string, surroundings: Surroundings): string {
  if (surroundings.platform !== "linux") {
    throw new BinaryNotFound("Heaplight runs on Linux. Open this folder in a remote, container or WSL workspace.");
  }
  const name = setting.trim();
  const candidates = candidatesFor(name || "heaplight", surroundings);
  const found = candidates.find(isProgram);
  if (found) return found;
  if (!name) {
    throw new BinaryNotFound('The heaplight program is not on PATH. Install it, or set "heaplight.path" to it.');
  }
  const cause = candidates.some((path) => existsSync(path)) ? "is not an executable file" : "was not found";
  throw new BinaryNotFound(`${name} ${cause}. Set "heaplight.path" to the heaplight program, or clear it to use PATH.`);
}
