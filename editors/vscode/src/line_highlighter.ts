// Marks the lines of the flame block under the pointer, in the editors that are on screen. It opens and scrolls none.

import * as vscode from "vscode";

import type { SourceLine } from "../../../protocol/generated/messages.js";

export class LineHighlighter implements vscode.Disposable {
  private readonly decoration = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("editor.wordHighlightStrongBackground"),
    outline: "1px dotted",
    outlineColor: new vscode.ThemeColor("contrastActiveBorder"),
    // This shows where a line is that is scrolled out of view.
    overviewRulerColor: new vscode.ThemeColor("editorOverviewRuler.wordHighlightStrongForeground"),
    overviewRulerLane: vscode.OverviewRulerLane.Full,
  });

  show(lines: SourceLine[]): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const { uri, lineCount } = editor.document;
      const own = lines.filter(({ file, line }) => file === uri.fsPath && line >= 1 && line <= lineCount);
      const ranges = own.map(({ line }) => new vscode.Range(line - 1, 0, line - 1, 0));
      editor.setDecorations(this.decoration, ranges);
    }
  }

  dispose(): void {
    this.decoration.dispose();
  }
}
