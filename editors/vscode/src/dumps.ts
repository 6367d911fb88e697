// Gives Hakorune's dumps their language. The manifest cannot claim `*.mir`, which others use too.

import * as vscode from "vscode";
import { DUMP_LANGUAGE, HEAD, isDump } from "./sniff";

export function recogniseDumps(): vscode.Disposable {
  // Each document is claimed once, so that a language which the user then chooses stands.
  const claimed = new WeakSet<vscode.TextDocument>();
  const consider = (document: vscode.TextDocument) => {
    const isCandidate = document.isUntitled
      ? document.languageId === "plaintext"
      : document.uri.path.endsWith(".mir");
    if (!isCandidate || claimed.has(document) || !isDump(document.getText().slice(0, HEAD))) return;
    claimed.add(document);
    void vscode.languages.setTextDocumentLanguage(document, DUMP_LANGUAGE);
  };
  vscode.workspace.textDocuments.forEach(consider);
  return vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(consider),
    vscode.workspace.onDidChangeTextDocument(({ document }) => consider(document)),
  );
}
