// Which function a command is about.

import * as vscode from "vscode";
import { cursorOf, editorsOf, fileName, sameUri } from "./editors";
import type { MirFiles } from "./files";
import type { Functions as Listing } from "./protocol";
import { contains } from "./ranges";
import { inDocument, type Server } from "./server/server";
import { compiledUri } from "./views/address";
import { counted } from "./wording";

/** The functions of a source, in its order. */
function declared(functions: Listing["functions"]): { name: string; line: number }[] {
  return functions
    .flatMap(({ name, declaration }) => (declaration ? { name, line: declaration.start.line } : []))
    .sort((a, b) => a.line - b.line);
}

export class Functions implements vscode.Disposable {
  /** Each move of the cursor asks, so the last file's answer is kept until that file changes. */
  private last: { source: vscode.Uri; listing: Listing } | undefined;
  private changes = 0;
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly server: Server,
    files: MirFiles,
  ) {
    this.subscriptions = vscode.Disposable.from(
      files.onChange((uri) => this.forget(uri)),
      vscode.workspace.onDidChangeTextDocument(({ document }) => this.forget(document.uri)),
    );
  }

  async atCursor(source: vscode.Uri): Promise<string | undefined> {
    const active = vscode.window.activeTextEditor;
    const editors = [...editorsOf(source), ...editorsOf(compiledUri(source))];
    const editor = editors.find((other) => other === active) ?? editorsOf(source)[0];
    if (!editor) return undefined;
    const { uri, functions } = await this.list(source);
    const cursor = cursorOf(editor);
    if (sameUri(vscode.Uri.parse(uri), editor.document.uri))
      return functions.find(({ range }) => contains(range, cursor))?.name;
    // Of a function in a source, only the place of its declaration is known.
    return declared(functions).findLast(({ line }) => line <= cursor.line)?.name;
  }

  /** Whether the cursor is in a function that has the name of an earlier one. */
  async isShadowedAtCursor(file: vscode.Uri): Promise<boolean> {
    const [editor, { uri, functions }] = [editorsOf(file)[0], await this.list(file)];
    if (!editor || !sameUri(vscode.Uri.parse(uri), file)) return false;
    const here = functions.find(({ range }) => contains(range, cursorOf(editor)));
    return here !== functions.find(({ name }) => name === here?.name);
  }

  async firstDeclared(source: vscode.Uri): Promise<string | undefined> {
    return declared((await this.list(source)).functions)[0]?.name;
  }

  /** Each function as an item of a quick pick. */
  async choices(source: vscode.Uri): Promise<vscode.QuickPickItem[]> {
    return (await this.list(source)).functions.map(({ name, errors }) => ({
      label: name,
      description: errors > 0 ? `$(error) ${counted(errors, "error")}` : undefined,
    }));
  }

  async pick(source: vscode.Uri): Promise<string | undefined> {
    const choices = await this.choices(source);
    if (choices.length === 0) throw new Error(`${fileName(source)} has no MIR functions.`);
    if (choices.length === 1) return choices[0]?.label;
    return (await vscode.window.showQuickPick(choices, { placeHolder: "Function" }))?.label;
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async list(source: vscode.Uri): Promise<Listing> {
    if (this.last && sameUri(this.last.source, source)) return this.last.listing;
    const { changes } = this;
    const listing = await this.server.request("nyllvm/functions", inDocument(source));
    if (changes === this.changes) this.last = { source, listing };
    return listing;
  }

  private forget(uri: vscode.Uri): void {
    this.changes++;
    if (this.last && sameUri(this.last.source, uri)) this.last = undefined;
  }
}
