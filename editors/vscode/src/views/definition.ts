// Go to Definition in a view leads to the MIR that made the line, beside the view and not over it.

import * as vscode from "vscode";
import { closeTabs, editorsOf, jumpTo, sameUri, toRange } from "../editors";
import { explainIfHidden } from "../long-lines";
import { SCHEME } from "./address";
import type { View } from "./view";

export function registerDefinitions(viewAt: (uri: vscode.Uri) => View | undefined): vscode.Disposable {
  // VS Code opens a definition where the request came from. It also asks on a mere Ctrl-hover, so the
  // provider cannot jump by itself; the editor is moved once it has opened.
  let offered: { location: vscode.Location; column: vscode.ViewColumn | undefined } | undefined;

  const relocate = async ({ document, viewColumn, selection }: vscode.TextEditor) => {
    if (!offered || viewColumn !== offered.column) return;
    const { uri, range } = offered.location;
    if (!sameUri(document.uri, uri) || !selection.start.isEqual(range.start)) return;
    offered = undefined;
    await jumpTo(uri, range, viewColumn);
    await closeTabs(uri, viewColumn);
    editorsOf(uri).slice(0, 1).forEach(explainIfHidden);
  };

  return vscode.Disposable.from(
    vscode.languages.registerDefinitionProvider(
      { scheme: SCHEME },
      {
        provideDefinition({ uri }, position) {
          const content = viewAt(uri)?.content;
          const range = content?.map.sourceOf(position);
          if (!content || !range) return undefined;
          const location = new vscode.Location(content.mir, toRange(range).start);
          offered = { location, column: vscode.window.activeTextEditor?.viewColumn };
          return location;
        },
      },
    ),
    vscode.window.onDidChangeActiveTextEditor((editor) => editor && relocate(editor)),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => relocate(textEditor)),
  );
}
