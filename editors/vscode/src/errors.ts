import * as vscode from "vscode";

import { messageOf } from "../../panel/text.js";
import { BinaryNotFound } from "./binary.js";
import { withoutLinks } from "./plain_text.js";

/** Tells the user, without waiting for the message to be dismissed. */
export function showError(error: unknown): void {
  if (error instanceof vscode.CancellationError) return;
  const actions = error instanceof BinaryNotFound ? ["Open Settings"] : [];
  void vscode.window.showErrorMessage(withoutLinks(messageOf(error)), ...actions).then((choice) => {
    if (choice) void vscode.commands.executeCommand("workbench.action.openSettings", "heaplight.path");
  });
}
