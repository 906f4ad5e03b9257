// The packages in dist/, unpacked away from the build folder. The VS Code tests install the .vsix.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, delimiter, join } from "node:path";
import { after, before, describe, it } from "node:test";

import manifest from "../../editors/vscode/package.json";
import { eventually } from "../editors/support/eventually.js";
import { goBuildCache, needs, repository, tools } from "../editors/support/tools.js";

const program = `#include <stdlib.h>
void* kept;
void fill(void) { kept = malloc(1234); }
int main(void) { fill(); return getenv("LD_LIBRARY_PATH") != NULL; }
`;

describe("the packages", needs(tools.tarball, tools.deb, tools.dpkgDeb, tools.cc, tools.go), () => {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "heaplight-packages-")));
  const tree = join(scratch, "my tools", basename(tools.tarball.path, ".tar.gz"));
  const debianTree = join(scratch, "deb/usr");
  const env = {
    ...process.env,
    ...goBuildCache(),
    PATH: [join(scratch, "bin"), process.env.PATH].join(delimiter),
    LD_LIBRARY_PATH: undefined,
    XDG_CACHE_HOME: join(scratch, "cache"),
    XDG_STATE_HOME: join(scratch, "state"),
  };
  const run = (command: string, ...words: string[]) =>
    execFileSync(command, words, { cwd: scratch, env, encoding: "utf8", stdio: "pipe" });

  before(() => {
    for (const folder of ["my tools", "bin"]) mkdirSync(join(scratch, folder));
    run("tar", "-xf", tools.tarball.path, "-C", "my tools");
    symlinkSync(join(tree, "bin/heaplight"), join(scratch, "bin/heaplight"));
    run(tools.dpkgDeb.path, "--extract", tools.deb.path, "deb");
    writeFileSync(join(scratch, "fill.c"), program);
    run(tools.cc.path, "-g", "fill.c", "-o", "fill");
  });
  after(() => rmSync(scratch, { recursive: true }));

  it("have the extension's version", () => {
    assert.equal(run("heaplight", "--version"), `heaplight ${manifest.version}\n`);
  });

  it("load nothing from outside but glibc and the compiler's runtime", () => {
    const loaded = [...run("ldd", join(tree, "bin/heaplight")).matchAll(/=> (.*?)(?: \(0x|$)/gm)].map(([, path = ""]) => path);
    const outside = loaded.filter((path) => !path.startsWith(tree));
    assert.ok(loaded.some((path) => path.startsWith(tree) && path.includes("libdw")));
    for (const path of outside) assert.match(basename(path), /^lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so/);
  });

  for (const [name, command] of Object.entries({ "tar.gz": "heaplight", deb: join(debianTree, "bin/heaplight") })) {
    it(`profile a program exactly from the .${name}, and pass it no library path`, () => {
      run(command, "run", "-o", `${name}.run`, "--", "./fill");
      assert.match(run(command, "export", `${name}.run`, "--format", "folded"), /^(.*;)?main;fill 1234\n$/);
    });
  }

  it("profile a test, and serve its panel", async () => {
    cpSync(join(repository, "examples/go-server"), join(scratch, "server"), { recursive: true });
    assert.match(run("heaplight", "test", "server/server_test.go", "--name", "TestNewBoard", "-o", "go.run"), /NewBoard/);
    const view = spawn("heaplight", ["view", "go.run", "--no-browser"], { cwd: scratch, env });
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
    for (const name of ["protobuf", "capstone", "boost", "cli11", "nlohmann", "elfutils", "zlib", "uplot", "@viz-js"]) {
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
});
