// The packages in dist/, unpacked away from the build folder. The VS Code tests install the .vsix.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, delimiter, join } from "node:path";
import { after, before, describe, it } from "node:test";

import manifest from "../../editors/vscode/package.json";
import { eventually } from "../editors/support/eventually.js";
import { needs, tools } from "../editors/support/tools.js";

const project = {
  "CMakeLists.txt": `cmake_minimum_required(VERSION 3.20)
project(fill CXX)
find_package(GTest REQUIRED)
add_executable(fill_test fill_test.cpp)
target_link_libraries(fill_test GTest::gtest_main)
`,
  "fill_test.cpp": `#include <gtest/gtest.h>
void* volatile kept;
TEST(Heap, Fills) {
  kept = malloc(1234);
  EXPECT_EQ(getenv("LD_LIBRARY_PATH"), nullptr);
}
`,
};

describe(
  "the packages",
  needs(tools.heaplight, tools.tarball, tools.deb, tools.dpkgDeb, tools.cmake, tools.objdump),
  () => {
    const scratch = realpathSync(mkdtempSync(join(tmpdir(), "heaplight-packages-")));
    const tree = join(scratch, "my tools", basename(tools.tarball.path, ".tar.gz"));
    const debianTree = join(scratch, "deb/usr");
    const env = {
      ...process.env,
      PATH: [join(scratch, "bin"), process.env.PATH].join(delimiter),
      LD_LIBRARY_PATH: undefined,
      XDG_CACHE_HOME: join(scratch, "cache"),
      XDG_STATE_HOME: join(scratch, "state"),
    };
    const run = (command: string, ...words: string[]) =>
      execFileSync(command, words, { cwd: scratch, env, encoding: "utf8", stdio: "pipe" });

    before(() => {
      for (const folder of ["my tools", "bin", "fill"]) mkdirSync(join(scratch, folder));
      run("tar", "-xf", tools.tarball.path, "-C", "my tools");
      symlinkSync(join(tree, "bin/heaplight"), join(scratch, "bin/heaplight"));
      run(tools.dpkgDeb.path, "--extract", tools.deb.path, "deb");
      for (const [name, text] of Object.entries(project)) writeFileSync(join(scratch, "fill", name), text);
    });
    after(() => rmSync(scratch, { recursive: true }));

    it("have the extension's version", () => {
      assert.equal(run("heaplight", "--version"), `heaplight ${manifest.version}\n`);
    });

    it("need only glibc and the compiler's runtime, and look in no folder of the build", () => {
      const held = readdirSync(join(tree, "lib/heaplight"));
      assert.ok(held.includes("libdw.so.1"));
      const files = ["bin/heaplight", ...held.map((name) => `lib/heaplight/${name}`)].map((path) => join(tree, path));
      const headers = run(tools.objdump.path, "--private-headers", ...files);
      const values = (tag: string) => headers.match(new RegExp(`(?<=^ +${tag} +)\\S+`, "gm")) ?? assert.fail(tag);
      for (const name of values("NEEDED").filter((each) => !held.includes(each))) {
        assert.match(name, /^(ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+))\.so/);
      }
      for (const folders of values("R(UN)?PATH")) assert.match(folders, /^\$ORIGIN[^:]*$/);
      assert.ok(run("ldd", join(tree, "bin/heaplight")).includes(`libdw.so.1 => ${tree}/`));
    });

    it("load no library from the current folder, and neither does the build", () => {
      writeFileSync(join(scratch, "fill/libgcc_s.so.1"), "not a library");
      for (const program of [tools.heaplight.path, join(tree, "bin/heaplight")]) {
        assert.match(
          execFileSync(program, ["--version"], { cwd: join(scratch, "fill"), encoding: "utf8" }),
          /^heaplight/,
        );
      }
    });

    for (const [name, command] of Object.entries({ tarball: "heaplight", deb: join(debianTree, "bin/heaplight") })) {
      it(`profile a test exactly from the ${name}, and pass it no library path`, () => {
        run(command, "test", "fill/fill_test.cpp", "-o", `${name}.run`);
        assert.match(run(command, "export", `${name}.run`, "--format", "folded"), /^.*Fills.* 1234\n$/);
      });
    }

    it("serve their own panel", async () => {
      writeFileSync(join(scratch, "fill.folded"), "main;fill 1234\n");
      const view = spawn("heaplight", ["view", "fill.folded", "--no-browser"], { cwd: scratch, env });
      const exit = once(view, "exit");
      let output = "";
      for (const stream of [view.stdout, view.stderr]) stream.on("data", (text: Buffer) => (output += text.toString()));
      try {
        const address = await eventually(() => /(http:\S+)\s/.exec(output)?.[1] ?? assert.fail(output));
        const script = await fetch(new URL("main.js", address));
        assert.equal(await script.text(), readFileSync(join(tree, "share/heaplight/panel/main.js"), "utf8"));
      } finally {
        view.kill();
        await exit;
      }
    });

    it("hold the licences of linked, header-only, copied and npm libraries", () => {
      const notices = readFileSync(join(tree, "share/doc/heaplight/ThirdPartyNotices.txt"), "utf8");
      for (const name of [
        "protobuf",
        "capstone",
        "boost",
        "cli11",
        "nlohmann",
        "elfutils",
        "zlib",
        "uplot",
        "@viz-js",
      ]) {
        assert.match(notices, new RegExp(`^-{80}\n\n(lib)?${name}`, "m"));
      }
      assert.match(notices, /GNU LESSER GENERAL PUBLIC LICENSE/);
      assert.match(readFileSync(join(debianTree, "share/doc/heaplight/copyright"), "utf8"), /^MIT License/);
    });

    it("hold a manual page with every option", () => {
      const page = readFileSync(join(tree, "share/man/man1/heaplight.1"), "utf8").replaceAll("\\-", "-");
      for (const flag of run("heaplight", "report", "--help").match(/--[a-z_-]+/g) ?? assert.fail()) {
        assert.ok(page.includes(flag), flag);
      }
    });

    it("say which glibc the .deb needs", () => {
      assert.match(run(tools.dpkgDeb.path, "--field", tools.deb.path, "Depends"), /^libc6 \(>= 2\.\d+\)/);
    });
  },
);
