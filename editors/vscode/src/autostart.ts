// Any JSON file activates the extension, but only a sign of MIR is worth a server.

import * as vscode from "vscode";
import { JSON_LANGUAGES, type Server } from "./server/server";

const PROJECT_FILES = "**/{*.mir.json,*.hako,nyllvm.toml}";

/** A cheap test that all MIR passes. The server settles what is MIR. */
function mayBeMir(document: vscode.TextDocument): boolean {
  if (!JSON_LANGUAGES.includes(document.languageId)) return false;
  if (document.uri.path.endsWith(".mir.json")) return true;
  const text = document.getText();
  return text.includes('"functions"') && text.includes('"blocks"');
}

export function startWhenNeeded(server: Server): vscode.Disposable {
  const consider = (document: vscode.TextDocument) => {
    if (server.health === "idle" && mayBeMir(document)) void server.start();
  };
  vscode.workspace.textDocuments.forEach(consider);
  if (server.health === "idle") {
    void vscode.workspace.findFiles(PROJECT_FILES, "**/{node_modules,target}/**", 1).then((found) => {
      if (found.length > 0) void server.start();
    });
  }
  return vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(consider),
    vscode.workspace.onDidChangeTextDocument(({ document }) => consider(document)),
  );
}
