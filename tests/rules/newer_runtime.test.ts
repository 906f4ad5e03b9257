// Which libstdc++ the build links when its libraries come with one of their own.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, it } from "node:test";

import { needs, repository, tools } from "../editors/support/tools.js";

const project = `cmake_minimum_required(VERSION 3.22)
project(choice LANGUAGES CXX)
include("${repository}/cmake/newer_runtime.cmake")
file(WRITE chosen.txt "\${newer_runtime}")
`;

function check(file: string | undefined, isChosen: boolean): void {
  const prefix = mkdtempSync(join(tmpdir(), "heaplight-runtime-"));
  const runtime = join(prefix, "lib/libstdc++.so");
  try {
    mkdirSync(join(prefix, "lib"));
    if (file) {
      writeFileSync(join(prefix, "lib", file), "");
      symlinkSync(file, runtime);
    }
    writeFileSync(join(prefix, "CMakeLists.txt"), project);
    execFileSync(tools.cmake.path, ["-S", prefix, "-B", join(prefix, "build")], {
      env: { ...process.env, CMAKE_PREFIX_PATH: prefix },
    });
    assert.equal(readFileSync(join(prefix, "chosen.txt"), "utf8"), isChosen ? runtime : "");
  } finally {
    rmSync(prefix, { recursive: true });
  }
}

describe("The libraries' own libstdc++", needs(tools.cmake), () => {
  it("is linked if it is newer than the compiler's", () => {
    check("libstdc++.so.6.0.100", true);
  });

  it("is left alone if it is older", () => {
    check("libstdc++.so.6.0.9", false);
  });

  it("may be missing", () => {
    check(undefined, false);
  });
});
