// F8 in a view. VS Code's own passes over its faults, which are marks, and opens another file.

import * as vscode from "vscode";

function goToFault(step: 1 | -1): void {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return;
  const starts = vscode.languages.getDiagnostics(editor.document.uri).map(({ range }) => range.start);
  starts.sort((a, b) => step * a.compareTo(b));
  const next = starts.find((start) => step * start.compareTo(editor.selection.active) > 0) ?? starts[0];
  if (!next) return;
  editor.selection = new vscode.Selection(next, next);
  editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  void vscode.commands.executeCommand("editor.action.showHover");
}

export function registerFaultNavigation(): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.commands.registerCommand("nyllvm.nextFault", () => goToFault(1)),
    vscode.commands.registerCommand("nyllvm.previousFault", () => goToFault(-1)),
  );
}
