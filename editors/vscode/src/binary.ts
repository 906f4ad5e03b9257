// Finds the `heaplight` program.

import { accessSync, chmodSync, constants, existsSync, statSync } from "node:fs";
import { delimiter, isAbsolute, join, resolve } from "node:path";

export interface Surroundings {
  platform: NodeJS.Platform;
  /** The value of `PATH`. */
  path: string;
  home: string;
  workspaceFolders: string[];
  /** Where the extension is installed. */
  extensionFolder: string;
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

/** The copy inside the extension, if it has one. */
function bundledIn(extensionFolder: string): string | undefined {
  const program = join(extensionFolder, "daemon/bin/heaplight");
  if (!existsSync(program)) return undefined;
  try {
    // A copy that came by way of Windows has lost its permissions.
    if (!isProgram(program)) chmodSync(program, 0o755);
    accessSync(program, constants.X_OK);
    return program;
  } catch {
    const nextStep = 'Install the extension again, or set "heaplight.path" to another copy.';
    throw new BinaryNotFound(`${program} cannot be made executable. ${nextStep}`);
  }
}

/** `setting` is the value of `heaplight.path`. The extension's own copy comes before PATH, since their versions match. */
export function findBinary(setting: string, surroundings: Surroundings): string {
  if (surroundings.platform !== "linux") {
    throw new BinaryNotFound("Heaplight runs on Linux. Open this folder in a remote, container or WSL workspace.");
  }
  const name = setting.trim();
  const bundled = name ? undefined : bundledIn(surroundings.extensionFolder);
  if (bundled) return bundled;
  const candidates = candidatesFor(name || "heaplight", surroundings);
  const found = candidates.find(isProgram);
  if (found) return found;
  if (!name) {
    throw new BinaryNotFound('The heaplight program is not on PATH. Install it, or set "heaplight.path" to it.');
  }
  const cause = candidates.some((path) => existsSync(path)) ? "is not an executable file" : "was not found";
  throw new BinaryNotFound(`${name} ${cause}. Set "heaplight.path" to the heaplight program, or clear it.`);
}
