// What the extension changes in the server's answers to standard requests.

import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient";
import { DEBUG_WITNESS } from "./debugging";
import type { Features } from "./features";
import { onWholeLines } from "./long-lines";
import { linkToManual } from "./manual";
import { sourceBehind } from "./views/address";

/** The arguments of `like` begin with the source and the function. */
function debugWitness(like: vscode.Command): vscode.Command {
  return { title: "Debug Witness", command: DEBUG_WITNESS, arguments: like.arguments?.slice(0, 2) };
}

export const adjustments = (features: () => Features): Middleware => ({
  handleDiagnostics(uri, diagnostics, next) {
    // The faults of a source's MIR have been counted on the source.
    if (sourceBehind(uri)) features().views.markOnly(uri, linkToManual(diagnostics));
    else next(uri, linkToManual(diagnostics));
  },

  async provideCodeLenses(document, token, next) {
    return (await next(document, token))?.flatMap((lens) => {
      if (lens.command?.command !== "nyllvm.runWitness") return lens;
      return [lens, new vscode.CodeLens(lens.range, debugWitness(lens.command))];
    });
  },

  async provideCodeActions(document, range, context, token, next) {
    return (await next(document, range, context, token))?.flatMap((action) => {
      const command = action instanceof vscode.CodeAction ? action.command : undefined;
      if (command?.command !== "nyllvm.reduce" || command.arguments?.[2] !== "miscompiled") return action;
      const debugging = new vscode.CodeAction("Debug Witness", vscode.CodeActionKind.QuickFix);
      return [Object.assign(debugging, { command: debugWitness(command) }), action];
    });
  },

  async provideInlayHints(document, range, token, next) {
    return onWholeLines(document, (await next(document, range, token)) ?? []);
  },

  async provideCompletionItem(document, position, context, token, next) {
    const found = await next(document, position, context, token);
    // The JSON service adds whatever the file has under the same key, and cannot be turned off. Its items
    // are sorted by their labels, and a space comes before all of those.
    for (const item of (Array.isArray(found) ? found : found?.items) ?? []) {
      item.sortText = ` ${item.sortText ?? ""}`;
    }
    return found;
  },
});
