// Which test or entry point a command means: the one at a line, or else the one that the user picks.

import * as vscode from "vscode";

import type { ProfileTestParams, Test } from "../../../protocol/generated/messages.js";
import type { Daemon } from "./daemon.js";
import { likelyTestFiles, sharedDocuments, unlikelyFiles } from "./documents.js";
import { withoutIcons } from "./plain_text.js";

/** What VS Code hands to a command of the gutter's menu. */
export interface Place {
  uri: vscode.Uri;
  /** From 1. */
  lineNumber: number;
}

interface TestItem extends vscode.QuickPickItem {
  uri: vscode.Uri;
  test: Test;
}

const mostFilesSearched = 20_000;
/** Other requests share the pipe to the daemon, and must not wait behind a whole workspace. */
const filesAtOnce = 50;

export function placeOfCursor(): Place | undefined {
  const editor = vscode.window.activeTextEditor;
  if (!editor || !vscode.languages.match(sharedDocuments, editor.document)) return undefined;
  return { uri: editor.document.uri, lineNumber: editor.selection.active.line + 1 };
}

/** Undefined if the user picks none. */
export async function chooseTest(daemon: Daemon, place: Place | undefined): Promise<ProfileTestParams | undefined> {
  await daemon.start();
  const nearby = place ? await testsIn(daemon, place.uri) : [];
  const line = place?.lineNumber ?? 0;
  const around = nearby.filter(({ test }) => test.line <= line && line <= test.end_line);
  // A subtest lies within its test.
  const [innermost] = around.sort((one, other) => other.test.line - one.test.line);
  const chosen = innermost ?? (await pick(nearby.length > 0 ? nearby : await workspaceTests(daemon)));
  return chosen && { uri: chosen.uri.toString(), name: chosen.test.name };
}

/** One of `tests`, which the framework listed for a file. */
export async function chooseListedTest(uri: vscode.Uri, tests: Test[]): Promise<ProfileTestParams | undefined> {
  const chosen = await pick(tests.map((test) => itemOf(uri, test)));
  return chosen && { uri: uri.toString(), name: chosen.test.name };
}

async function pick(items: TestItem[]): Promise<TestItem | undefined> {
  if (items.length === 0) throw new Error("No tests were found. Open a file that has one, and try again.");
  return vscode.window.showQuickPick(items, { placeHolder: "Select a test to profile", matchOnDescription: true });
}

async function testsIn(daemon: Daemon, uri: vscode.Uri): Promise<TestItem[]> {
  const { tests, programs = [] } = await daemon.request("heaplight/tests", { uri: uri.toString() });
  return [...tests, ...programs].map((test) => itemOf(uri, test));
}

function itemOf(uri: vscode.Uri, test: Test): TestItem {
  const path = withoutIcons(vscode.workspace.asRelativePath(uri));
  // Not every framework says where a test is.
  return { label: withoutIcons(test.name), description: test.line > 0 ? `${path}:${test.line}` : path, uri, test };
}

async function workspaceTests(daemon: Daemon): Promise<TestItem[]> {
  const open = vscode.workspace.textDocuments.filter((document) => vscode.languages.match(sharedDocuments, document));
  const found = await vscode.workspace.findFiles(likelyTestFiles, unlikelyFiles, mostFilesSearched);
  found.sort((first, second) => first.path.localeCompare(second.path));
  const files = new Map([...open.map((document) => document.uri), ...found].map((uri) => [uri.toString(), uri]));
  const uris = [...files.values()];
  const lists: PromiseSettledResult<TestItem[]>[] = [];
  for (let first = 0; first < uris.length; first += filesAtOnce) {
    // One unreadable file must not hide the tests of the others.
    lists.push(
      ...(await Promise.allSettled(uris.slice(first, first + filesAtOnce).map((uri) => testsIn(daemon, uri)))),
    );
  }
  return lists.flatMap((list) => (list.status === "fulfilled" ? list.value : []));
}
