// The MIR of a source, as a read-only document with one address whether the compiler wrote JSON or a dump.

import * as vscode from "vscode";
import { columnBeside, editorsOf } from "../editors";
import { explained } from "../failures";
import type { MirFiles } from "../files";
import { Refresher } from "../refresher";
import { inDocument, isSuperseded, type Server } from "../server/server";
import { DUMP_LANGUAGE } from "../sniff";
import { COMPILED_SCHEME, compiledUri, sourceBehind } from "./address";
import { type Readable, ViewFileSystem } from "./file-system";

class Compiled implements Readable {
  content = { text: "" };
  loadedAt = 0;
  language = DUMP_LANGUAGE;
  private readonly refresher = new Refresher(() => this.load());

  constructor(
    private readonly server: Server,
    private readonly source: vscode.Uri,
    private readonly onLoad: () => void,
  ) {}

  refresh(): Promise<void> {
    return this.refresher.request();
  }

  private async load(): Promise<void> {
    const before = this.content.text;
    try {
      const { text, format } = await this.server.request("nyllvm/mir", inDocument(this.source));
      [this.content, this.language] = [{ text }, format === "json" ? "json" : DUMP_LANGUAGE];
    } catch (error) {
      if (isSuperseded(error)) return;
      const text = `The MIR is not available: ${explained(error)}`.replace(/^/gm, "; ");
      [this.content, this.language] = [{ text }, DUMP_LANGUAGE];
    }
    if (this.content.text !== before) this.loadedAt = Math.max(Date.now(), this.loadedAt + 1);
    this.onLoad();
  }
}

export function registerCompiled(server: Server, files: MirFiles): vscode.Disposable {
  const all = new Map<string, Compiled>();
  const presentAll = () => {
    for (const document of vscode.workspace.textDocuments) {
      const compiled = all.get(document.uri.toString());
      if (!compiled || compiled.loadedAt === 0) continue;
      // The language is set once VS Code has taken the text.
      if (document.getText() !== compiled.content.text) fileSystem.changed(document.uri);
      else if (document.languageId !== compiled.language)
        void vscode.languages.setTextDocumentLanguage(document, compiled.language);
    }
  };
  const fileSystem = new ViewFileSystem((uri) => {
    const [key, source] = [uri.toString(), sourceBehind(uri)];
    if (source && !all.has(key)) all.set(key, new Compiled(server, source, presentAll));
    return all.get(key);
  });
  const refresh = (key: string) => {
    // VS Code may keep a document after its tab has gone, and asking for that would compile the source again.
    if (files.get(sourceBehind(vscode.Uri.parse(key))) !== undefined) void all.get(key)?.refresh();
  };
  return vscode.Disposable.from(
    vscode.workspace.registerFileSystemProvider(COMPILED_SCHEME, fileSystem, {
      isCaseSensitive: true,
      isReadonly: true,
    }),
    files.onChange((uri) => refresh(compiledUri(uri).toString())),
    vscode.window.onDidChangeVisibleTextEditors(presentAll),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (document.uri.scheme === COMPILED_SCHEME) presentAll();
    }),
  );
}

export async function showCompiled(source: vscode.Uri): Promise<void> {
  const uri = compiledUri(source);
  const viewColumn = editorsOf(uri)[0]?.viewColumn ?? columnBeside(source);
  await vscode.window.showTextDocument(uri, { viewColumn, preserveFocus: true, preview: false });
}
