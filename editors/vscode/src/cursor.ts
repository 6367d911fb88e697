// A view or graph of one function follows the cursor into another.

import * as vscode from "vscode";
import type { Features } from "./features";
import { Refresher } from "./refresher";
import { sourceBehind } from "./views/address";

export function followCursor(features: Features): vscode.Disposable {
  // A file that cannot be read has no function to go to, and its views say why.
  const refresher = new Refresher(() => follow(features).catch(() => undefined));
  return vscode.window.onDidChangeTextEditorSelection(({ textEditor, kind }) => {
    // A reload moves the cursor too, with no kind.
    if (kind !== undefined && textEditor === vscode.window.activeTextEditor) void refresher.request();
  });
}

async function follow({ functions, views, graphs }: Features): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return;
  const source = sourceBehind(editor.document.uri) ?? editor.document.uri;
  await views.revealFunction(source);
  if (!views.shownFor(source) && !graphs.has(source)) return;
  const name = await functions.atCursor(source);
  if (name === undefined || editor !== vscode.window.activeTextEditor) return;
  await views.turnTo(source, name);
  await graphs.turnTo(source, name);
}
