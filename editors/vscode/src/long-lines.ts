// VS Code draws only the start of a long line, and a compiler may write a whole module on one.

import * as vscode from "vscode";
import { sameUri } from "./editors";
import { reporting } from "./failures";
import type { Features } from "./features";

/** The default of a setting that VS Code honours, but does not declare. */
const COLUMNS_DRAWN = 10_000;

function isOutOfSight(document: vscode.TextDocument, column: number): boolean {
  const settings = vscode.workspace.getConfiguration("editor", document);
  const limit = settings.get<number>("stopRenderingLineAfter", COLUMNS_DRAWN);
  return limit >= 0 && column > limit && settings.get("wordWrap") === "off";
}

/** A hint on a line that is cut short takes away that line's "Show more". */
export function onWholeLines(document: vscode.TextDocument, hints: vscode.InlayHint[]): vscode.InlayHint[] {
  const lines = [...new Set(hints.map(({ position }) => position.line))];
  const cut = lines.filter(
    (line) => line < document.lineCount && isOutOfSight(document, document.lineAt(line).text.length),
  );
  return hints.filter(({ position }) => !cut.includes(position.line));
}

/** Says why nothing is to be seen at a place that the user has been led to, if that is so. */
export function explainIfHidden({ document, selection }: vscode.TextEditor): void {
  if (!isOutOfSight(document, selection.start.character)) return;
  const columns = COLUMNS_DRAWN.toLocaleString("en");
  const message = `VS Code draws only the first ${columns} columns of a line, and this place lies beyond them. Format Document breaks the line up.`;
  void vscode.window.showInformationMessage(message, "Close");
}

/** The places of a document's faults, and those that they refer to. */
function placesOfFaults(uri: vscode.Uri): vscode.Range[] {
  return vscode.languages
    .getDiagnostics(uri)
    .flatMap(({ range, relatedInformation = [] }) => [
      range,
      ...relatedInformation.flatMap(({ location }) => (sameUri(location.uri, uri) ? location.range : [])),
    ]);
}

/** Opens Compact MIR when the cursor lands on a fault that is not drawn. */
export function revealHiddenFaults({ server, files, functions, views }: Features): vscode.Disposable {
  // Closing the view returns to the same fault, which must not open it again.
  let revealed: vscode.Location | undefined;
  const reveal = async (editor: vscode.TextEditor | undefined) => {
    if (!editor) return;
    const [source, cursor] = [editor.document.uri, editor.selection.start];
    if (!files.get(source) || !isOutOfSight(editor.document, cursor.character)) return;
    const place = placesOfFaults(source).find((range) => range.contains(cursor));
    const isReturn = place && revealed && sameUri(revealed.uri, source) && revealed.range.isEqual(place);
    if (!place || (isReturn && editor.selection.isEmpty)) return;
    revealed = new vscode.Location(source, place);
    // A click in the Problems panel selects the place, so the next one can be told from a return.
    editor.selection = new vscode.Selection(cursor, cursor);
    if (views.shownFor(source)?.kind === "mir") return;
    await reporting(server, "Show View", async () =>
      views.show({ source, kind: "mir", function: await functions.atCursor(source) }),
    );
  };
  return vscode.Disposable.from(
    vscode.window.onDidChangeActiveTextEditor(reveal),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => reveal(textEditor)),
  );
}
