// The read-only documents that show IR, assembly or compact MIR, kept up to date.

import * as vscode from "vscode";
import { columnBeside, cursorOf, editorsOf, sameUri, toRange } from "../editors";
import type { Server } from "../server/server";
import { type Address, fromUri, SCHEME, toUri } from "./address";
import { Links } from "./links";
import { View } from "./view";

export class Views
  implements vscode.TextDocumentContentProvider, vscode.DefinitionProvider, vscode.Disposable
{
  private readonly views = new Map<string, View>();
  private readonly links = new Links(() => this.visible());
  private readonly diagnostics = vscode.languages.createDiagnosticCollection("nyllvm-views");
  private readonly changeEmitter = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changeEmitter.event;
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly server: Server) {
    this.subscriptions = vscode.Disposable.from(
      this.links,
      this.diagnostics,
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
      vscode.languages.registerDefinitionProvider({ scheme: SCHEME }, this),
      server.onStatus(({ uri }) => this.sourceChanged(vscode.Uri.parse(uri))),
      vscode.window.onDidChangeVisibleTextEditors(() => this.visibilityChanged()),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.views.delete(uri.toString())),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (document.uri.scheme === SCHEME) this.present();
      }),
    );
  }

  /** Opens a view beside its source, in place of the one that is there. */
  async show(address: Address): Promise<void> {
    const uri = toUri(address);
    const replaced = this.visible().find((view) => sameUri(view.address.source, address.source));
    const viewColumn = (replaced && editorsOf(replaced.uri)[0]?.viewColumn) ?? columnBeside(address.source);
    const preserveFocus = vscode.window.activeTextEditor?.document.uri.scheme !== SCHEME;
    await vscode.window.withProgress({ title: "Compiling", location: vscode.ProgressLocation.Window }, () =>
      vscode.window.showTextDocument(uri, { viewColumn, preserveFocus, preview: false }),
    );
    if (replaced && !sameUri(replaced.uri, uri)) await closeTabs(replaced.uri);
    this.links.revealInViews(address.source);
  }

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string | undefined> {
    const known = this.views.get(uri.toString());
    if (known) return known.text;
    const address = fromUri(uri);
    if (!address) return undefined;
    const view = new View(this.server, uri, address, () => this.loaded(view));
    this.views.set(uri.toString(), view);
    await view.refresh();
    return view.text;
  }

  /** Go to Definition in a view leads to the JSON that made the line. */
  provideDefinition({ uri }: vscode.TextDocument, position: vscode.Position): vscode.Location | undefined {
    const view = this.views.get(uri.toString());
    const mapping = view?.map.at("target", position)[0];
    return view && mapping && new vscode.Location(view.address.source, toRange(mapping.source).start);
  }

  /** The function under the cursor, if the focus is in a view. */
  functionAtCursor(): string | undefined {
    const editor = vscode.window.activeTextEditor;
    const view = editor && this.views.get(editor.document.uri.toString());
    return editor && view?.map.at("target", cursorOf(editor))[0]?.function;
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private visible(): View[] {
    return [...this.views.values()].filter(({ uri }) => editorsOf(uri).length > 0);
  }

  private sourceChanged(source: vscode.Uri): void {
    for (const view of this.views.values()) view.stale ||= sameUri(view.address.source, source);
    this.refreshVisible();
  }

  private visibilityChanged(): void {
    this.refreshVisible();
    this.present();
  }

  private refreshVisible(): void {
    for (const view of this.visible()) if (view.stale) void view.refresh();
  }

  private loaded(view: View): void {
    const document = vscode.workspace.textDocuments.find(({ uri }) => sameUri(uri, view.uri));
    // New text is presented once VS Code has taken it.
    if (document && document.getText() !== view.text) this.changeEmitter.fire(view.uri);
    else this.present();
  }

  private present(): void {
    this.diagnostics.clear();
    for (const { uri, diagnostics } of this.visible()) this.diagnostics.set(uri, diagnostics);
    this.links.repaint();
  }
}

async function closeTabs(uri: vscode.Uri): Promise<void> {
  const tabs = vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .filter(({ input }) => input instanceof vscode.TabInputText && sameUri(input.uri, uri));
  await vscode.window.tabGroups.close(tabs, true);
}
