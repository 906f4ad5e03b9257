// The workspace under test: the example as it is, a root for what it does not do, and one each in Go, C# and Dart.

import { execFile } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import { fileURLToPath } from "node:url";

import { lobbyProject } from "../editors/panel/lobby.js";
import { repository, tools } from "../editors/support/tools.js";

export class Projects {
  readonly workspaceFile: string;
  readonly orders: string;
  /** Its name needs encoding in a URI. */
  readonly server: string;
  readonly basket: string;
  readonly dotnet: string;
  readonly lobby: string;

  constructor(scratch: string) {
    this.workspaceFile = join(scratch, "shop.code-workspace");
    this.orders = join(scratch, "orders");
    this.server = join(scratch, "c++ sérver");
    this.basket = join(scratch, "basket");
    this.dotnet = join(scratch, "dotnet");
    this.lobby = join(scratch, "lobby");
    const filter = (path: string) => !["build", "bin", "obj"].includes(basename(path));
    cpSync(join(repository, "examples/orders"), this.orders, { recursive: true, filter });
    cpSync(fileURLToPath(new URL("server", import.meta.url)), this.server, { recursive: true });
    cpSync(fileURLToPath(new URL("basket", import.meta.url)), this.basket, { recursive: true });
    cpSync(join(repository, "examples/dotnet-orders"), this.dotnet, { recursive: true, filter });
    cpSync(lobbyProject, this.lobby, { recursive: true });
    const folders = [this.orders, this.server, this.basket, this.dotnet, this.lobby].map((path) => ({ path }));
    writeFileSync(this.workspaceFile, JSON.stringify({ folders }));
  }

  get exampleTest(): number {
    return lineOf(join(this.orders, "tests/report_test.cpp"), "SummarizesADay");
  }

  get hotLine(): number {
    return lineOf(join(this.orders, "src/report.cpp"), "summary = with_order(");
  }

  get serverFile(): string {
    return join(this.server, "server_test.cpp");
  }

  serverLine(text: string): number {
    return lineOf(this.serverFile, text);
  }

  /** Gives the second root two builds, so that Heaplight has to ask. */
  async configureServer(): Promise<void> {
    for (const [name, type] of Object.entries({ "build-debug": "Debug", "build-fast": "RelWithDebInfo" })) {
      const folder = join(this.server, name);
      mkdirSync(folder);
      await promisify(execFile)(tools.cmake.path, ["-S", this.server, "-B", folder, `-DCMAKE_BUILD_TYPE=${type}`]);
    }
  }
}

/** The line, from 1, on which `text` first appears. */
export function lineOf(path: string, text: string): number {
  const lines = readFileSync(path, "utf8").split("\n");
  const index = lines.findIndex((line) => line.includes(text));
  if (index < 0) throw new Error(`${path} does not hold "${text}".`);
  return index + 1;
}
