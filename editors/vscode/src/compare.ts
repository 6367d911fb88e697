// Compare with Source, and the choice of what to compare a file with.

import * as vscode from "vscode";
import { fileName, saveIfSource } from "./editors";
import { dataOf } from "./failures";
import type { Features } from "./features";
import { cancellable } from "./run";
import { inDocument, type Server } from "./server/server";
import { maxSteps } from "./server/settings";
import { withoutLinks } from "./wording";

export async function pickFile(beside: vscode.Uri, title: string): Promise<vscode.Uri | undefined> {
  const defaultUri = beside.scheme === "file" ? vscode.Uri.joinPath(beside, "..") : undefined;
  return (await vscode.window.showOpenDialog({ title, defaultUri, openLabel: "Compare" }))?.[0];
}

/** Runs the source and the MIR side by side. The server puts the first difference on the MIR. */
export async function compareWithSource({ server, graphs }: Features, file: vscode.Uri): Promise<void> {
  await saveIfSource(file);
  const result = await compare(server, file).catch(async (error: unknown) => {
    if (!dataOf(error).needsSource) throw error;
    const source = await pickFile(file, `The source of ${fileName(file)} (.hako or .ast.json)`);
    return source && compare(server, file, source);
  });
  if (!result) return;
  // The graph lists the difference and leads to it. A notification would lie over that.
  if (result.function !== null) return graphs.show(file, result.function);
  const message = withoutLinks(`Compare with Source: ${result.message}`);
  if (result.verdict === "same") void vscode.window.showInformationMessage(message);
  else void vscode.window.showWarningMessage(message, "Close");
}

/** Gives nothing if the user cancels. */
function compare(server: Server, file: vscode.Uri, source?: vscode.Uri) {
  const params = { ...inDocument(file), source: source?.toString(), maxSteps: maxSteps() };
  return cancellable(`Comparing ${fileName(file)} with its source`, (button) =>
    server.request("nyllvm/compare", params, button).catch((error: unknown) => {
      if (!button.isCancellationRequested) throw error;
      return undefined;
    }),
  );
}
