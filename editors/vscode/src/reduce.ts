import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { WorkDoneProgress } from "vscode-languageclient";
import { fileName, isSource, saveIfSource } from "./editors";
import { cancellable } from "./run";
import { inDocument, type Server } from "./server/server";

/** Shrinks a source to a small one with the same finding, and opens that in a new tab. */
export async function reduce(
  server: Server,
  source: vscode.Uri,
  name?: string,
  code?: string,
): Promise<void> {
  if (!isSource(source)) throw new Error("open a .hako file first.");
  await saveIfSource(source);
  const [client, workDoneToken] = [await server.running(), randomUUID()];
  const reduced = await cancellable(`Reducing ${name ?? fileName(source)}`, async (button, progress) => {
    const listener = client.onProgress(WorkDoneProgress.type, workDoneToken, ({ message }) =>
      progress.report({ message }),
    );
    try {
      const params = { ...inDocument(source), function: name, code, workDoneToken };
      return await server.request("nyllvm/reduce", params, button);
    } catch (error) {
      if (button.isCancellationRequested) return undefined;
      throw error;
    } finally {
      listener.dispose();
    }
  });
  if (!reduced) return;
  const document = await vscode.workspace.openTextDocument({ language: "hakorune", content: reduced.text });
  await vscode.window.showTextDocument(document, { preview: false });
}
