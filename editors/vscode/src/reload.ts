// VS Code reloads an open file only when one of its watchers sees it change. It has none for a hidden
// tab outside the workspace, nor under `files.watcherExclude`, which is where compilers write.

import * as vscode from "vscode";
import type { MirFiles } from "./files";

/** Watches each open MIR file. Nothing needs to listen: VS Code hears it too. */
export function keepBuffersFresh(files: MirFiles): vscode.Disposable {
  const watchers = new Map<string, vscode.Disposable>();
  const unwatch = (key: string) => {
    watchers.get(key)?.dispose();
    watchers.delete(key);
  };
  return vscode.Disposable.from(
    files.onChange((uri) => {
      const isOpen = typeof files.get(uri)?.version === "number";
      if (!isOpen || uri.scheme !== "file" || watchers.has(uri.toString())) return;
      // A watcher on the file's folder would still be subject to the exclusions.
      const itself = new vscode.RelativePattern(uri, "*");
      watchers.set(uri.toString(), vscode.workspace.createFileSystemWatcher(itself));
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => unwatch(uri.toString())),
    { dispose: () => [...watchers.keys()].forEach(unwatch) },
  );
}
