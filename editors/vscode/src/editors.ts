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

export function fileName(uri: vscode.Uri): string {
  return uri.path.slice(uri.path.lastIndexOf("/") + 1);
}

export function editorsOf(uri: vscode.Uri): vscode.TextEditor[] {
  return vscode.window.visibleTextEditors.filter((editor) => sameUri(editor.document.uri, uri));
}

export function cursorOf({ document, selection }: vscode.TextEditor): Position {
  return ontoContent(selection.active, document.lineAt(selection.active.line).text);
}

/** The column to the right of the one that shows `source`. */
export function columnBeside(source: vscode.Uri): vscode.ViewColumn {
  const column = editorsOf(source)[0]?.viewColumn;
  if (column === undefined) return vscode.ViewColumn.Active;
  const next = vscode.window.tabGroups.all.find(({ viewColumn }) => viewColumn > column);
  return next?.viewColumn ?? vscode.ViewColumn.Beside;
}

export async function jumpTo(source: vscode.Uri, { start }: Range): Promise<void> {
  await vscode.window.showTextDocument(source, {
    viewColumn: editorsOf(source)[0]?.viewColumn ?? vscode.ViewColumn.One,
    selection: toRange({ start, end: start }),
  });
}
