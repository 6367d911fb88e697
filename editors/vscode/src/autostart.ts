// The extension is active in every window, but only a sign of MIR is worth a server.

import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import * as vscode from "vscode";
import type { Server } from "./server/server";
import { DUMP_LANGUAGE, HEAD, isDump, JSON_LANGUAGES, mayBeMirJson } from "./sniff";

/** Files whose name is sign enough, and those that must be looked into. */
const TELLING = {
  glob: "**/{*.mir.json,*.[hH][aA][kK][oO],nyllvm.toml}",
  name: /(?:\.mir\.json|\.[hH][aA][kK][oO]|\/nyllvm\.toml)$/,
};
const POSSIBLE = { glob: "**/*.{json,mir}", name: /\.(?:json|mir)$/ };
const IGNORED = {
  glob: "**/{node_modules,target,.git}/**",
  name: /(?:^|\/)(?:node_modules|target|\.git)(?:\/|$)/,
};
/** Another kind of project should not pay for having all its JSON read. */
const MOST_SAMPLED = 200;
/** VS Code begins to watch a folder a while after opening it, and nothing tells when. */
const SECONDS_BEFORE_EACH_SEARCH = [0, 2, 4, 8, 16, 32];

function isOpenSign(document: vscode.TextDocument): boolean {
  if (document.languageId === DUMP_LANGUAGE || TELLING.name.test(document.uri.path)) return true;
  return JSON_LANGUAGES.includes(document.languageId) && mayBeMirJson(document.getText());
}

async function fileHasSign({ path, fsPath }: vscode.Uri): Promise<boolean> {
  if (TELLING.name.test(path)) return true;
  // Reading a pipe would take what was meant for someone else.
  if (!POSSIBLE.name.test(path) || !(await stat(fsPath)).isFile()) return false;
  const head = await text(createReadStream(fsPath, { end: HEAD }));
  return path.endsWith(".mir") ? isDump(head) : mayBeMirJson(head);
}

async function folderHasSign(folder: vscode.Uri): Promise<boolean> {
  const find = (glob: string, most: number) =>
    vscode.workspace.findFiles(new vscode.RelativePattern(folder, glob), IGNORED.glob, most);
  if ((await find(TELLING.glob, 1)).length > 0) return true;
  for (const file of await find(POSSIBLE.glob, MOST_SAMPLED)) {
    if (await fileHasSign(file).catch(() => false)) return true;
  }
  return false;
}

/** A folder that is moved into place brings no event for the files in it. */
async function hasSign(uri: vscode.Uri): Promise<boolean> {
  return (await stat(uri.fsPath)).isDirectory() ? folderHasSign(uri) : fileHasSign(uri);
}

export function startWhenNeeded(server: Server): vscode.Disposable {
  const examine = async (uri: vscode.Uri, test: typeof hasSign) => {
    const folder = vscode.workspace.getWorkspaceFolder(uri)?.uri.path ?? "";
    if (server.health !== "idle" || IGNORED.name.test(uri.path.slice(folder.length))) return;
    // A file that has gone again is no sign.
    if (await test(uri).catch(() => false)) await server.start();
  };
  const searchRepeatedly = async (folder: vscode.Uri) => {
    for (const seconds of SECONDS_BEFORE_EACH_SEARCH) {
      await setTimeout(seconds * 1000);
      if (!vscode.workspace.getWorkspaceFolder(folder)) return;
      await examine(folder, folderHasSign);
    }
  };
  const examineFolders = (folders: readonly vscode.WorkspaceFolder[] = []) => {
    for (const { uri } of folders) {
      void searchRepeatedly(uri);
    }
  };
  const examineDocument = (document: vscode.TextDocument) => {
    if (server.health === "idle" && isOpenSign(document)) void server.start();
  };

  const watcher = vscode.workspace.createFileSystemWatcher("**", false, false, true);
  const lookouts = vscode.Disposable.from(
    watcher,
    watcher.onDidCreate((uri) => examine(uri, hasSign)),
    watcher.onDidChange((uri) => examine(uri, fileHasSign)),
    vscode.workspace.onDidChangeWorkspaceFolders(({ added }) => examineFolders(added)),
    vscode.workspace.onDidOpenTextDocument(examineDocument),
    vscode.workspace.onDidChangeTextDocument(({ document }) => examineDocument(document)),
    server.onHealth(() => void lookouts.dispose()),
  );
  vscode.workspace.textDocuments.forEach(examineDocument);
  examineFolders(vscode.workspace.workspaceFolders);
  return lookouts;
}
