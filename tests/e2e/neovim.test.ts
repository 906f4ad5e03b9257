// An editor with no extension: a real Neovim that has nothing but the manual's configuration.
// The steps share one Neovim, and each starts where the last one ended.

import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";

import { lobbyMain, lobbyProject } from "../editors/panel/lobby.js";
import { eventually } from "../editors/support/eventually.js";
import { needs, repository, tools } from "../editors/support/tools.js";
import { Neovim } from "./neovim.js";
import { copyBuiltExample } from "./built_example.js";
import { lineOf } from "./projects.js";

function configurationInTheManual(): string {
  const page = readFileSync(join(repository, "docs/other-editors.md"), "utf8");
  return /```lua\n(.*?)```/s.exec(page)?.[1] ?? assert.fail("The manual has no Lua.");
}

describe("Neovim", needs(tools.neovim, tools.cmake, tools.heaplight), () => {
  let scratch: string;
  let project: string;
  let neovim: Neovim | undefined;

  const editor = () => neovim ?? assert.fail("Neovim has not started.");
  const cursorLine = () => editor().ask<number>("vim.fn.line('.')");

  async function goTo(file: string, text: string): Promise<number> {
    const line = lineOf(join(project, file), text);
    await editor().type(`<Esc>:edit +${String(line)} ${file}<CR>`);
    await eventually(async () => {
      assert.equal(await cursorLine(), line);
    });
    return line;
  }

  async function lensesAtCursor(): Promise<string[]> {
    const lenses =
      await editor().ask<{ range: { start: { line: number } }; command: { title: string } }[]>(
        "vim.lsp.codelens.get(0)",
      );
    const line = await cursorLine();
    return lenses.filter((lens) => lens.range.start.line === line - 1).map((lens) => lens.command.title);
  }

  async function runLens(title: RegExp): Promise<void> {
    const index = await eventually(async () => {
      const titles = await lensesAtCursor();
      const found = titles.findIndex((each) => title.test(each));
      assert.ok(found >= 0, `The lenses are: ${titles.join(", ")}`);
      return found;
    });
    await editor().type(`\\p${String(index + 1)}<CR>`);
  }

  const warnings = () =>
    editor().ask<{ lnum: number; message: string }[]>("vim.diagnostic.get(0, { severity = 'WARN' })");

  before(async () => {
    scratch = realpathSync(mkdtempSync(join(tmpdir(), "heaplight-neovim-")));
    project = await copyBuiltExample(scratch);
    writeFileSync(join(scratch, "init.lua"), configurationInTheManual());
    neovim = await Neovim.start(scratch, join(scratch, "init.lua"), project);
  });

  after(async () => {
    await neovim?.stop();
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  });

  it("runs a test from its code lens, which then carries the totals", async () => {
    await goTo("tests/report_test.cpp", "SummarizesADay");
    await runLens(/^Run with Memory Profiler$/);
    await eventually(async () => {
      assert.match((await lensesAtCursor()).join(" | "), /\d MB · [\d,]+ objects/);
    });
  });

  it("shows what a line allocated in the hover", async () => {
    await goTo("src/report.cpp", "summary = with_order(");
    await editor().type("K");
    await eventually(async () => {
      const windows = await editor().ask<string[][]>(
        "vim.tbl_map(function(w) return vim.fn.getbufline(vim.fn.winbufnr(w), 1, '$') end, vim.api.nvim_list_wins())",
      );
      assert.match(windows.slice(1).flat().join("\n"), /\d MB.*daily.?_report/s);
    });
  });

  it("marks the line that leaks", async () => {
    const line = await goTo("src/order_log.cpp", "strdup(");
    await eventually(async () => {
      const [leak, ...others] = await warnings();
      assert.deepEqual([leak?.lnum, others], [line - 1, []]);
      assert.match(leak?.message ?? "", /\b500 /);
    });
  });

  it("clears that mark when the leak is fixed and saved", async () => {
    await goTo("tests/report_test.cpp", "SummarizesADay");
    await runLens(/on save/i);
    await goTo("src/order_log.cpp", "return std::nullopt;");
    await editor().type("Ostd::free(copy);<Esc>:write<CR>");
    await eventually(async () => {
      assert.deepEqual(await warnings(), []);
    });
    await goTo("tests/report_test.cpp", "SummarizesADay");
    assert.match((await lensesAtCursor()).join(" | "), /\d MB/);
  });

  it("offers to profile a Dart program", async () => {
    cpSync(lobbyProject, join(project, "lobby"), { recursive: true });
    await goTo(join("lobby", lobbyMain), "main()");
    await eventually(async () => {
      assert.match((await lensesAtCursor()).join(" | "), /Run with Memory Profiler/);
    });
  });
});
