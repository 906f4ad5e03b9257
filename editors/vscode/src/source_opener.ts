// Opens a frame's line in the code's column, never over the panel.

import { stat } from "node:fs/promises";
import { isAbsolute } from "node:path";

import * as vscode from "vscode";

import type { SourceLine } from "../../../protocol/generated/messages.js";
import type { OpenMode } from "../../panel/host.js";
import { printable } from "../../panel/text.js";

export class SourceOpener implements vscode.Disposable {
  /** An editor without the keyboard shows no cursor, so the line is marked until the user moves on. */
  private readonly highlight = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("editor.findMatchHighlightBackground"),
    outline: "1px dashed",
    outlineColor: new vscode.ThemeColor("contrastActiveBorder"),
  });
  private highlighted: { editor: vscode.TextEditor; line: number } | undefined;
  private codeColumn = vscode.window.activeTextEditor?.viewColumn;
  private readonly subscriptions = [
    this.highlight,
    vscode.window.onDidChangeActiveTextEditor((editor) => {
      this.codeColumn = editor?.viewColumn ?? this.codeColumn;
    }),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor, kind }) => {
      if (textEditor !== this.highlighted?.editor) return;
      const isByUser = kind !== undefined && kind !== vscode.TextEditorSelectionChangeKind.Command;
      if (isByUser || textEditor.selection.active.line !== this.highlighted.line) this.clearHighlight();
    }),
  ];

  async open({ file, line }: SourceLine, mode: OpenMode, panelColumn: vscode.ViewColumn | undefined): Promise<void> {
    if (!(await isFile(file))) {
      const nextStep = "It is named in the program's debug information; put that source there to see its lines.";
      throw new Error(`There is no file ${printable(file)} on this machine. ${nextStep}`);
    }
    const document = await vscode.workspace.openTextDocument(vscode.Uri.file(file));
    const text = document.lineAt(Math.max(0, Math.min(line, document.lineCount) - 1));
    const start = new vscode.Position(text.lineNumber, text.firstNonWhitespaceCharacterIndex);
    const selection = new vscode.Range(start, start);
    const viewColumn = this.columnFor(document, panelColumn);
    const editor = await vscode.window.showTextDocument(document, {
      viewColumn,
      selection,
      preserveFocus: mode === "reveal",
    });
    editor.revealRange(selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
    this.clearHighlight();
    editor.setDecorations(this.highlight, [selection]);
    this.highlighted = { editor, line: text.lineNumber };
  }

  dispose(): void {
    vscode.Disposable.from(...this.subscriptions).dispose();
  }

  private columnFor(document: vscode.TextDocument, panelColumn: vscode.ViewColumn | undefined): vscode.ViewColumn {
    const columns = vscode.window.tabGroups.all.map((group) => group.viewColumn);
    const showing = vscode.window.visibleTextEditors.find((editor) => editor.document === document)?.viewColumn;
    const isUsable = (column: vscode.ViewColumn | undefined) =>
      column !== undefined && column !== panelColumn && columns.includes(column);
    return [showing, this.codeColumn, ...columns].find(isUsable) ?? vscode.ViewColumn.Beside;
  }

  private clearHighlight(): void {
    this.highlighted?.editor.setDecorations(this.highlight, []);
    this.highlighted = undefined;
  }
}

async function isFile(path: string): Promise<boolean> {
  return isAbsolute(path) && (await stat(path).catch(() => undefined))?.isFile() === true;
}
