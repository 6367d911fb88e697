// Each diagnostic's code links to its manual page, which the server supplies.

import * as vscode from "vscode";
import type { Server } from "./server/server";

const SCHEME = "nyllvm-manual";
const EXPLAIN = "nyllvm.explain";

/** Changes the diagnostics in place, since they carry data that quick fixes need. */
export function linkToManual(diagnostics: vscode.Diagnostic[]): vscode.Diagnostic[] {
  for (const diagnostic of diagnostics) {
    const value = typeof diagnostic.code === "object" ? diagnostic.code.value : diagnostic.code;
    if (value === undefined) continue;
    const target = vscode.Uri.from({ scheme: "command", path: EXPLAIN, query: JSON.stringify([value]) });
    diagnostic.code = { value, target };
  }
  return diagnostics;
}

export function registerManual(server: Server): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      async provideTextDocumentContent({ path }) {
        const code = path.slice("/".length, -".md".length);
        return (await server.request("nyllvm/explain", { code })).markdown;
      },
    }),
    vscode.commands.registerCommand(EXPLAIN, (code: string) => {
      const page = vscode.Uri.from({ scheme: SCHEME, path: `/${code}.md` });
      return vscode.commands.executeCommand("markdown.showPreviewToSide", page);
    }),
  );
}
