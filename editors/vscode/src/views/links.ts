// Ties each visible view to its source: the cursor on either side lights up and reveals the other.

import * as vscode from "vscode";
import { cursorOf, editorsOf, sameUri, toRange } from "../editors";
import type { Mapping } from "../protocol";
import { Painter } from "./painter";
import type { Side } from "./source-map";
import type { View } from "./view";

const OTHER = { source: "target", target: "source" } as const;

function editorsOn(view: View, side: Side): vscode.TextEditor[] {
  return editorsOf(side === "source" ? view.content.mir : view.uri);
}

export class Links implements vscode.Disposable {
  private readonly painter = new Painter();
  private readonly subscriptions: vscode.Disposable;
  /** The side of each view on which the cursor last moved. */
  private readonly leaders = new WeakMap<View, Side>();

  constructor(private readonly visibleViews: () => View[]) {
    this.subscriptions = vscode.Disposable.from(
      this.painter,
      vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => this.colour(textEditor)),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
        // A refresh also moves a view's cursor, and that must not scroll the file being edited.
        if (textEditor === vscode.window.activeTextEditor) this.follow(textEditor);
      }),
    );
  }

  repaint(): void {
    for (const editor of vscode.window.visibleTextEditors) this.colour(editor);
    for (const view of this.visibleViews()) this.highlight(view);
  }

  revealInViews(source: vscode.Uri): void {
    for (const editor of editorsOf(source).slice(0, 1)) this.follow(editor);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private linksOf({ document }: vscode.TextEditor): { view: View; side: Side }[] {
    return this.visibleViews().flatMap((view): { view: View; side: Side }[] => {
      if (sameUri(view.uri, document.uri)) return [{ view, side: "target" }];
      return sameUri(view.content.mir, document.uri) ? [{ view, side: "source" }] : [];
    });
  }

  private colour(editor: vscode.TextEditor): void {
    const link = this.linksOf(editor)[0];
    if (link) this.painter.colourBlocks(editor, link.side, link.view.content.map);
    else this.painter.clear(editor);
  }

  private follow(editor: vscode.TextEditor): void {
    for (const { view, side } of this.linksOf(editor)) {
      this.leaders.set(view, side);
      const range = this.highlight(view)[0]?.[OTHER[side]];
      if (!range) continue;
      for (const other of editorsOn(view, OTHER[side])) {
        other.revealRange(toRange(range), vscode.TextEditorRevealType.InCenterIfOutsideViewport);
      }
    }
  }

  private highlight(view: View): Mapping[] {
    const leader = this.leaders.get(view) ?? "source";
    const editors = editorsOn(view, leader);
    const editor = editors.find((editor) => editor === vscode.window.activeTextEditor) ?? editors[0];
    const mappings = editor ? view.content.map.at(leader, cursorOf(editor)) : [];
    for (const side of ["source", "target"] as const) {
      for (const editor of editorsOn(view, side)) this.painter.highlight(editor, side, mappings);
    }
    return mappings;
  }
}
