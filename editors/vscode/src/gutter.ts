// "Run with Memory Profiler" in the gutter.
//
// The entry belongs to the line's menu, so it is there whichever extension owns the icon. VS Code runs every
// controller's test on a line at a left click, so Heaplight supplies icons only in files where no other controller
// has tests. There a click profiles; elsewhere the user's plain Run stays what it was.

import { stripVTControlCharacters } from "node:util";

import * as vscode from "vscode";

import type { RunInfo } from "../../../protocol/generated/messages.js";
import { statusOf } from "../../panel/run/status.js";
import type { Daemon } from "./daemon.js";
import { showError } from "./errors.js";
import type { Profiler } from "./profiler.js";
import { type TestFile, VisibleTests } from "./visible_tests.js";

const controllerId = "heaplight";
/** No event tells of another controller's tests, and it may find them long after the file was opened. */
const recheckMs = 2000;

export class Gutter implements vscode.Disposable {
  private readonly controller = vscode.tests.createTestController(controllerId, "Heaplight");
  private readonly tests: VisibleTests;
  private recheck: NodeJS.Timeout | undefined;
  private lastUpdate = 0;

  constructor(
    private readonly daemon: Daemon,
    private readonly profiler: Profiler,
  ) {
    this.tests = new VisibleTests(daemon);
    this.tests.onChange(() => {
      this.updateMenu();
      void this.updateIcons();
    });
    this.controller.createRunProfile("Run with Memory Profiler", vscode.TestRunProfileKind.Run, (request, token) =>
      this.onRun(request, token).catch(showError),
    );
  }

  dispose(): void {
    this.lastUpdate++;
    clearTimeout(this.recheck);
    this.tests.dispose();
    this.controller.dispose();
  }

  private updateMenu(): void {
    const { files } = this.tests;
    const paths = files.map(({ uri }) => uri.fsPath);
    const lines = files.flatMap(({ tests }) => tests.map((test) => test.line));
    void vscode.commands.executeCommand("setContext", "heaplight.testFiles", paths);
    void vscode.commands.executeCommand("setContext", "heaplight.testLines", lines);
  }

  private async updateIcons(): Promise<void> {
    const update = ++this.lastUpdate;
    clearTimeout(this.recheck);
    const { files } = this.tests;
    const shared = await Promise.all(files.map(({ uri }) => hasOtherTests(uri)));
    if (update !== this.lastUpdate) return;
    const items = files.flatMap((file, index) => (shared[index] ? [] : this.itemsOf(file)));
    const ids = new Set(items.map((item) => item.id));
    for (const [id] of [...this.controller.items]) if (!ids.has(id)) this.controller.items.delete(id);
    for (const item of items) this.controller.items.add(item);
    if (files.length > 0) this.recheck = setTimeout(() => void this.updateIcons(), recheckMs);
  }

  /** Items are reused, since a new one would lose its last result. */
  private itemsOf({ uri, tests }: TestFile): vscode.TestItem[] {
    return tests.map(({ name, line, end_line }) => {
      const id = `${uri.toString()}#${name}`;
      const item = this.controller.items.get(id) ?? this.controller.createTestItem(id, name, uri);
      item.range = new vscode.Range(line - 1, 0, end_line - 1, 0);
      return item;
    });
  }

  private async onRun(request: vscode.TestRunRequest, token: vscode.CancellationToken): Promise<void> {
    // Run All and Run Tests in File ask for results, not for a profile of each test.
    const item = request.include?.length === 1 ? request.include[0] : undefined;
    // The other controller may have come since the icons were last updated.
    if (!item?.uri || (await hasOtherTests(item.uri)) !== false) {
      vscode.window.setStatusBarMessage("To profile a test, right-click its gutter icon.", 5000);
      return;
    }
    const testRun = this.controller.createTestRun(request);
    const output = this.daemon.onOutput(({ text }) =>
      testRun.appendOutput(stripVTControlCharacters(text).replace(/\r?\n/g, "\r\n")),
    );
    try {
      testRun.started(item);
      report(testRun, item, await this.profiler.profile({ uri: item.uri.toString(), name: item.label }, token));
    } finally {
      output.dispose();
      testRun.end();
    }
  }
}

/** Undefined in a VS Code too old to tell, where a click must be taken for another controller's. */
async function hasOtherTests(uri: vscode.Uri): Promise<boolean | undefined> {
  try {
    const ids = await vscode.commands.executeCommand<string[][]>("vscode.testing.getTestsInFile", uri);
    return ids.some(([controller]) => controller !== controllerId);
  } catch {
    return undefined;
  }
}

function report(testRun: vscode.TestRun, item: vscode.TestItem, run: RunInfo): void {
  if (run.error) {
    testRun.errored(item, new vscode.TestMessage(`${run.error.cause}\n${run.error.next_step}`));
  } else if (run.result === "passed" || (run.result === "exited" && !run.exit_code)) {
    testRun.passed(item, run.duration_ms);
  } else if (run.result === "failed" || run.result === "crashed" || run.result === "exited") {
    testRun.failed(item, new vscode.TestMessage(`${statusOf(run).text}. See the test's output.`), run.duration_ms);
  } else {
    testRun.skipped(item);
  }
}
