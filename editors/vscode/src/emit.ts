import * as vscode from "vscode";
import { fileName, saveIfSource } from "./editors";
import type { Server } from "./server/server";

/** Has the server write an object file. The server announces where it is. */
export async function emitObject(server: Server, source: vscode.Uri, outPath?: string) {
  // The object goes beside the source, and an unsaved file has no such place.
  if (outPath === undefined && source.scheme !== "file") {
    outPath = (await vscode.window.showSaveDialog({ filters: { "Object file": ["o"] } }))?.fsPath;
    if (outPath === undefined) return undefined;
  }
  await saveIfSource(source);
  const uri = source.toString();
  return vscode.window.withProgress(
    { title: `Compiling ${fileName(source)}`, location: vscode.ProgressLocation.Window },
    () =>
      server.request("workspace/executeCommand", {
        command: "nyllvm.emitObject",
        arguments: outPath === undefined ? [uri] : [uri, outPath],
      }),
  );
}
