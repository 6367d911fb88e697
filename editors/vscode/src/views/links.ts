// Ties each visible view to its source: the cursor on either side lights up and reveals the other.

import * as vscode from "vscode";
import { cursorOf, editorsOf, sameUri, toRange } from "../editors";
import type { Mapping, Range } from "../protocol";
import { Painter } from "./painter";
import type { Side } from "./source-map";
import type { View } from "./view";

const OTHER = { source: "target", target: "source" } as const;

function editorsOn(view: View, side: Side): vscode.TextEditor[] {
  return editorsOf(side === "source" ? view.content.mir : view.uri);
}

function atCursor(view: View, side: Side): Mapping[] {
  const editors = editorsOn(view, side);
  const editor = editors.find((editor) => editor === vscode.window.activeTextEditor) ?? editors[0];
  return editor ? view.content.map.at(side, cursorOf(editor)) : [];
}

function reveal(editors: vscode.TextEditor[], range: Range | undefined): void {
  if (!range) return;
  for (const editor of editors)
    editor.revealRange(toRange(range), vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}

export class Links implements vscode.Disposable {
  private readonly painter = new Painter();
  private readonly subscriptions: vscode.Disposable;
  /** The side of each view on which the cursor last moved, or the MIR that a cursor elsewhere stands for. */
  private readonly leaders = new WeakMap<View, Side | Range[]>();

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

  /** The cursor in `from`, which is a source or another view, stands for these `ranges` of `mir`. */
  lead(mir: vscode.Uri, ranges: Range[], from: vscode.TextEditor): void {
    if (sameUri(from.document.uri, mir)) return;
    const views = this.visibleViews().filter(({ content }) => sameUri(content.mir, mir));
    for (const view of views.filter(({ uri }) => !sameUri(uri, from.document.uri))) {
      this.leaders.set(view, ranges);
      reveal(editorsOn(view, "target"), this.highlight(view)[0]?.target);
    }
    if (views.some(({ uri }) => sameUri(uri, from.document.uri))) return;
    for (const editor of editorsOf(mir)) this.painter.highlightRanges(editor, ranges);
    reveal(editorsOf(mir), ranges[0]);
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
      reveal(editorsOn(view, OTHER[side]), this.highlight(view)[0]?.[OTHER[side]]);
    }
  }

  private highlight(view: View): Mapping[] {
    const leader = this.leaders.get(view) ?? "source";
    const mappings = Array.isArray(leader) ? view.content.map.within(leader) : atCursor(view, leader);
    for (const side of ["source", "target"] as const) {
      for (const editor of editorsOn(view, side)) this.painter.highlight(editor, side, mappings);
    }
    return mappings;
  }
}
