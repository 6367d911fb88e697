// Small helpers over VS Code's editors.

import * as vscode from "vscode";
import type { Position, Range } from "./protocol";
import { ontoContent } from "./ranges";

export function toRange({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

export function sameUri(a: vscode.Uri, b: vscode.Uri): boolean {
  return a.toString() === b.toString();
}

export function isSource(uri: vscode.Uri): boolean {
  return uri.scheme === "file" && /\.hako$/i.test(uri.path);
}

export function fileName(uri: vscode.Uri): string {
  return uri.path.slice(uri.path.lastIndexOf("/") + 1);
}

/** How a view's title names its file. `a.mir.json`, `a.mir` and `a.hako` stay apart. */
export function shortName(uri: vscode.Uri): string {
  return fileName(uri)
    .replace(/\.mir$/, ".dump")
    .replace(/(\.mir)?\.json$/, "");
}

export function editorsOf(uri: vscode.Uri): vscode.TextEditor[] {
  return vscode.window.visibleTextEditors.filter((editor) => sameUri(editor.document.uri, uri));
}

/** The compiler reads the file, so a source's edits are saved before it runs, as they are before a task. */
export async function saveIfSource(uri: vscode.Uri): Promise<void> {
  const document = vscode.workspace.textDocuments.find((open) => sameUri(open.uri, uri));
  if (!isSource(uri) || !document?.isDirty) return;
  if (!(await document.save())) throw new Error(`${fileName(uri)} could not be saved.`);
}

export function cursorOf({ document, selection }: vscode.TextEditor): Position {
  return ontoContent(selection.active, document.lineAt(selection.active.line).text);
}

/** The column to the right of the one that shows `source`. */
export function columnBeside(source: vscode.Uri): vscode.ViewColumn {
  const column = editorsOf(source)[0]?.viewColumn;
  if (column === undefined) return vscode.ViewColumn.Active;
  const next = vscode.window.tabGroups.all.find(({ viewColumn }) => viewColumn > column);
  // `Beside` would count from the editor that has the focus.
  const { One, Two, Three, Four, Five, Six, Seven, Eight, Nine, Beside } = vscode.ViewColumn;
  const unused = [One, Two, Three, Four, Five, Six, Seven, Eight, Nine].find((other) => other > column);
  return next?.viewColumn ?? unused ?? Beside;
}

function tabsOf(uri: vscode.Uri): vscode.Tab[] {
  return vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .filter(({ input }) => input instanceof vscode.TabInputText && sameUri(input.uri, uri));
}

export async function closeTabs(uri: vscode.Uri, onlyIn?: vscode.ViewColumn): Promise<void> {
  const tabs = tabsOf(uri).filter(({ group }) => group.viewColumn === (onlyIn ?? group.viewColumn));
  await vscode.window.tabGroups.close(tabs, true);
}

/** Shows a place where its file already is, and never in the column of the view that it is reached `from`. */
export async function jumpTo(uri: vscode.Uri, { start }: Range, from?: vscode.ViewColumn): Promise<void> {
  const { One, Two } = vscode.ViewColumn;
  const open = [...editorsOf(uri), ...tabsOf(uri).map(({ group }) => group)].map(
    ({ viewColumn }) => viewColumn,
  );
  await vscode.window.showTextDocument(uri, {
    viewColumn: [...open, One, Two].find((column) => column !== undefined && column !== from),
    selection: toRange({ start, end: start }),
  });
}
