// A copy of examples/orders with a build folder of its own, as in a project that someone is working on.

import { execFile } from "node:child_process";
import { cpSync } from "node:fs";
import { basename, join } from "node:path";
import { promisify } from "node:util";

import { repository, tools } from "../editors/support/tools.js";

export const exampleTest = { file: "tests/report_test.cpp", name: "OrderReport.SummarizesADay" };
export const hotLine = {
  file: "src/report.cpp",
  copying: "with_order(summary,",
  moving: "with_order(std::move(summary),",
};

export async function cmake(...words: string[]): Promise<void> {
  await promisify(execFile)(tools.cmake.path, words);
}

/** Returns the project's folder. */
export async function copyBuiltExample(scratch: string): Promise<string> {
  const project = join(scratch, "orders");
  const filter = (path: string) => basename(path) !== "build";
  cpSync(join(repository, "examples/orders"), project, { recursive: true, filter });
  await cmake("-S", project, "-B", join(project, "build"), "-G", "Ninja", "-DCMAKE_BUILD_TYPE=Debug");
  await cmake("--build", join(project, "build"));
  return project;
}
