// Ties a source to its MIR and its views: the cursor in any of them lights up its counterparts in the others.

import * as vscode from "vscode";
import { cursorOf, editorsOf, isSource, sameUri, toRange } from "./editors";
import type { Features } from "./features";
import type { Counterparts } from "./protocol";
import { Refresher } from "./refresher";
import { inDocument } from "./server/server";
import { compiledUri, fromUri, sourceBehind } from "./views/address";
import { linkedBrush } from "./views/painter";

/** The sources whose MIR is on screen in some form. */
function sourcesInSight({ graphs }: Features): vscode.Uri[] {
  const shown = vscode.window.visibleTextEditors.flatMap(
    ({ document: { uri } }) => fromUri(uri)?.source ?? sourceBehind(uri) ?? [],
  );
  return [
    ...new Map([...shown, ...graphs.sources].filter(isSource).map((uri) => [String(uri), uri])).values(),
  ];
}

export function linkStatements(features: Features): vscode.Disposable {
  const { server, files, views, graphs } = features;
  const brush = linkedBrush();

  /** Nothing if the editor has no part in that source. */
  const ask = async (source: vscode.Uri, editor: vscode.TextEditor): Promise<Counterparts | undefined> => {
    const mir = compiledUri(source);
    const inMir = views.placeIn(mir, editor);
    const { uri } = editor.document;
    if (files.get(source)?.compile?.state !== "done" || !(inMir ?? isSource(uri))) return undefined;
    const at = inMir
      ? { uri: String(mir), position: inMir }
      : { uri: String(uri), position: cursorOf(editor) };
    const found = await server.request("nyllvm/counterparts", { ...inDocument(source), ...at });
    if (editor !== vscode.window.activeTextEditor) return undefined;
    if (!inMir && found.function !== null && !sameUri(uri, source)) {
      await views.turnTo(source, found.function);
      await graphs.turnTo(source, found.function);
    }
    views.lead(mir, inMir ? [{ start: inMir, end: inMir }] : found.instructions, editor);
    if (!inMir && found.instructions[0]) graphs.pointAt(source, found.instructions[0].start);
    return found;
  };

  const link = async () => {
    const editor = vscode.window.activeTextEditor;
    if (!editor) return;
    const answers = await Promise.all(sourcesInSight(features).map((source) => ask(source, editor)));
    const statement = answers.find((found) => found?.statement)?.statement;
    const holders = statement ? editorsOf(vscode.Uri.parse(statement.uri)) : [];
    for (const other of vscode.window.visibleTextEditors.filter(({ document }) => isSource(document.uri))) {
      // A loop would flood the screen, so its first line stands for it.
      const start = holders.includes(other) ? statement?.range.start : undefined;
      const range = start && { start, end: { line: start.line + 1, character: 0 } };
      brush.paint(other, "target", range ? [range] : []);
      if (range && other !== editor)
        other.revealRange(toRange(range), vscode.TextEditorRevealType.InCenterIfOutsideViewport);
    }
  };

  // If the compile fails meanwhile, the views say so.
  const refresher = new Refresher(() => link().catch(() => undefined));
  return vscode.Disposable.from(
    brush,
    views.onLoad(() => refresher.request()),
    vscode.window.onDidChangeVisibleTextEditors(() => refresher.request()),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
      if (textEditor === vscode.window.activeTextEditor) void refresher.request();
    }),
  );
}
