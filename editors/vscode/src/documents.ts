// The extension knows no language. It asks about every file, and the daemon has nothing for one that no runner handles.

import * as vscode from "vscode";

/** The daemon gets the text of these, and hears when they are saved. */
export const sharedDocuments = [{ scheme: "file" }];

const mostSharedCharacters = 8_000_000;

/** A long log would be sent whole at each change, and could outgrow a message. The daemon reads it from the disk. */
export function isTooLongToShare(document: vscode.TextDocument): boolean {
  return document.offsetAt(new vscode.Position(document.lineCount, 0)) > mostSharedCharacters;
}

export const likelyTestFiles = "**/{*[Tt]est*,[Tt]est*/**/*}.*";
/** What builds and package managers write, and tests' inputs. These would crowd out the sources. */
export const unlikelyFiles = "**/{_deps,CMakeFiles,node_modules,vendor,obj,testdata,Testing}/**";
