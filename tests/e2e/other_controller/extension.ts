// A second test controller with a test on the same lines as Heaplight's. It reports in the status bar.

import { setTimeout } from "node:timers/promises";

import * as vscode from "vscode";

/** Test items reach the workbench in batches, some time after they are added. */
async function isKnownToWorkbench(): Promise<boolean> {
  return (await vscode.commands.executeCommand<string[]>("vscode.testing.getControllersWithTests")).includes("other");
}

export function activate(context: vscode.ExtensionContext): void {
  const controller = vscode.tests.createTestController("other", "Other");
  const status = vscode.window.createStatusBarItem();

  controller.createRunProfile("Run", vscode.TestRunProfileKind.Run, (request) => {
    const run = controller.createTestRun(request);
    for (const item of request.include ?? []) run.passed(item);
    run.end();
    status.text = request.include ? "Other ran one test" : "Other ran all tests";
  });

  const find = async () => {
    const document = vscode.window.activeTextEditor?.document;
    const items = (document?.getText().split("\n") ?? []).flatMap((text, line) => {
      if (!/^(TEST|func Test)/.test(text)) return [];
      const item = controller.createTestItem(String(line), text, document?.uri);
      item.range = new vscode.Range(line, 0, line, 0);
      return [item];
    });
    controller.items.replace(items);
    while (!(await isKnownToWorkbench())) await setTimeout(50);
    status.text = "Other is ready";
    status.show();
  };
  const forget = () => {
    controller.items.replace([]);
    status.hide();
  };

  context.subscriptions.push(
    controller,
    status,
    vscode.commands.registerCommand("other.find", find),
    vscode.commands.registerCommand("other.forget", forget),
  );
}
