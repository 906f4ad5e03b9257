// The arguments that the user typed for a program or a test, remembered for the workspace.

import * as vscode from "vscode";

import type { ProfileTestParams } from "../../../protocol/generated/messages.js";
import { splitArguments } from "./command_line.js";

export class RunArguments {
  constructor(private readonly memory: vscode.Memento) {}

  /** Undefined if the user has given none, which leaves them to heaplight.toml. */
  of(test: ProfileTestParams): string[] | undefined {
    const line = this.memory.get<string>(keyOf(test));
    return line === undefined ? undefined : splitArguments(line);
  }

  /** Returns false if the user cancelled. */
  async ask(test: ProfileTestParams): Promise<boolean> {
    const line = await vscode.window.showInputBox({
      title: "Arguments",
      prompt: "They are kept for later runs. Leave this empty for those of heaplight.toml.",
      placeHolder: '--input "a file.csv"',
      value: this.memory.get(keyOf(test), ""),
      ignoreFocusOut: true,
      validateInput: (text) => (splitArguments(text) ? undefined : "Close the quote, or remove the last backslash."),
    });
    if (line === undefined) return false;
    await this.memory.update(keyOf(test), line.trim() ? line : undefined);
    return true;
  }
}

/** By path, since the panel, the daemon and VS Code each encode a URI in their own way. */
function keyOf({ uri, name = "" }: ProfileTestParams): string {
  return `arguments ${JSON.stringify([vscode.Uri.parse(uri).fsPath, name])}`;
}
