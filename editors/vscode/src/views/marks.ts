// The faults in a view, or in a source's MIR. They repeat those that the Problems panel has counted already.

import * as vscode from "vscode";
import { editorsOf } from "../editors";

export interface Marked {
  uri: vscode.Uri;
  diagnostics: vscode.Diagnostic[];
  /** It is of the previous compile. */
  isFaded?: boolean;
}

function squiggle(colour: string): vscode.TextEditorDecorationType {
  return vscode.window.createTextEditorDecorationType({
    textDecoration: `underline wavy var(--vscode-${colour}-foreground)`,
    overviewRulerColor: new vscode.ThemeColor(`${colour}.foreground`),
    overviewRulerLane: vscode.OverviewRulerLane.Right,
  });
}

export class Marks implements vscode.Disposable {
  /** A hint has a hover like any diagnostic, but is neither listed nor counted. */
  private readonly hints = vscode.languages.createDiagnosticCollection("nyllvm-views");
  private readonly squiggles = new Map([
    [vscode.DiagnosticSeverity.Error, squiggle("editorError")],
    [vscode.DiagnosticSeverity.Warning, squiggle("editorWarning")],
  ]);
  private readonly fade = vscode.window.createTextEditorDecorationType({ opacity: "0.35" });

  show(documents: Marked[]): void {
    this.hints.clear();
    for (const { uri, diagnostics, isFaded } of documents) {
      this.hints.set(uri, diagnostics.map(asHint));
      for (const editor of editorsOf(uri)) {
        for (const [wanted, decoration] of this.squiggles) {
          const ranges = diagnostics.flatMap(({ severity, range }) => (severity === wanted ? range : []));
          editor.setDecorations(decoration, ranges);
        }
        const whole = new vscode.Range(0, 0, editor.document.lineCount, 0);
        editor.setDecorations(this.fade, isFaded ? [whole] : []);
      }
    }
  }

  dispose(): void {
    vscode.Disposable.from(this.hints, this.fade, ...this.squiggles.values()).dispose();
  }
}

function asHint(diagnostic: vscode.Diagnostic): vscode.Diagnostic {
  const { range, message, code, source, tags, relatedInformation } = diagnostic;
  const hint = new vscode.Diagnostic(range, message, vscode.DiagnosticSeverity.Hint);
  return Object.assign(hint, { code, source, tags, relatedInformation });
}
