// Block colours and the linked highlight.

import * as vscode from "vscode";
import { toRange } from "../editors";
import type { Mapping, Range } from "../protocol";
import type { Side, SourceMap } from "./source-map";

const COLOURS = 6;
/** Only blocks near the viewport are painted, since a module may have tens of thousands. */
const MARGIN_LINES = 200;
/** In a one-line file every block is near the viewport. */
const MAX_BLOCKS = 2000;

/** Paints whole lines, except where a range shares its line with other JSON. */
class Brush implements vscode.Disposable {
  private readonly lines: vscode.TextEditorDecorationType;
  private readonly spans: vscode.TextEditorDecorationType;

  constructor(style: vscode.DecorationRenderOptions) {
    this.lines = vscode.window.createTextEditorDecorationType({ ...style, isWholeLine: true });
    this.spans = vscode.window.createTextEditorDecorationType(style);
  }

  paint(editor: vscode.TextEditor, side: Side, ranges: Range[]): void {
    const [lines, spans]: [vscode.Range[], vscode.Range[]] = [[], []];
    for (const range of ranges.map(toRange)) {
      if (side === "source" && range.isSingleLine && !fillsLine(editor.document, range)) spans.push(range);
      else lines.push(withoutFinalNewline(range));
    }
    editor.setDecorations(this.lines, lines);
    editor.setDecorations(this.spans, spans);
  }

  dispose(): void {
    this.lines.dispose();
    this.spans.dispose();
  }
}

function fillsLine(document: vscode.TextDocument, { start, end }: vscode.Range): boolean {
  if (start.line >= document.lineCount) return false;
  const line = document.lineAt(start.line);
  // Closing brackets and a comma may follow.
  return start.character <= line.firstNonWhitespaceCharacterIndex && line.text.length - end.character < 8;
}

function withoutFinalNewline(range: vscode.Range): vscode.Range {
  const { isSingleLine, start, end } = range;
  return isSingleLine || end.character > 0
    ? range
    : new vscode.Range(start, end.translate(-1).with({ character: start.character }));
}

export function linkedBrush(): Brush {
  return new Brush({
    backgroundColor: new vscode.ThemeColor("nyllvm.linkedBackground"),
    borderColor: new vscode.ThemeColor("focusBorder"),
    borderStyle: "solid",
    borderWidth: "0 0 0 3px",
    overviewRulerColor: new vscode.ThemeColor("focusBorder"),
  });
}

export class Painter implements vscode.Disposable {
  private readonly colours = Array.from(
    { length: COLOURS },
    (_, index) => new Brush({ backgroundColor: new vscode.ThemeColor(`nyllvm.block${index + 1}`) }),
  );
  private readonly coloured = new WeakSet<vscode.TextEditor>();
  private readonly linked = linkedBrush();

  colourBlocks(editor: vscode.TextEditor, side: Side, map: SourceMap): void {
    this.coloured.add(editor);
    const first = editor.visibleRanges[0]?.start.line ?? 0;
    const last = editor.visibleRanges.at(-1)?.end.line ?? 0;
    const window = {
      start: { line: first - MARGIN_LINES, character: 0 },
      end: { line: last + MARGIN_LINES, character: 0 },
    };
    const blocks = map.blocksIn(side, window).slice(0, MAX_BLOCKS);
    this.colours.forEach((brush, colour) => {
      const ranges = blocks.filter(({ ordinal }) => ordinal % COLOURS === colour).map(({ range }) => range);
      brush.paint(editor, side, ranges);
    });
  }

  clear(editor: vscode.TextEditor): void {
    if (!this.coloured.delete(editor)) return;
    for (const brush of [this.linked, ...this.colours]) brush.paint(editor, "source", []);
  }

  highlight(editor: vscode.TextEditor, side: Side, mappings: Mapping[]): void {
    // A whole function would flood the screen, so its first line stands for it.
    const ranges = mappings.map(({ kind, [side]: range }) =>
      kind === "function" ? { start: range.start, end: range.start } : range,
    );
    this.linked.paint(editor, side, ranges);
  }

  /** For MIR that has no view beside it. */
  highlightRanges(editor: vscode.TextEditor, ranges: Range[]): void {
    this.linked.paint(editor, "source", ranges);
  }

  dispose(): void {
    vscode.Disposable.from(this.linked, ...this.colours).dispose();
  }
}
