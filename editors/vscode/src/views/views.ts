// The read-only documents that show IR, assembly or compact MIR, kept up to date.

import * as vscode from "vscode";
import { closeTabs, columnBeside, cursorOf, editorsOf, isSource, sameUri, toRange } from "../editors";
import type { MirFiles } from "../files";
import type { Functions } from "../functions";
import type { Position, Range } from "../protocol";
import type { Server } from "../server/server";
import { type Address, compiledUri, filesOf, fromUri, SCHEME, sourceBehind, toUri } from "./address";
import { registerDefinitions } from "./definition";
import { ViewFileSystem } from "./file-system";
import { Links } from "./links";
import { type Marked, Marks } from "./marks";
import { View } from "./view";

export class Views implements vscode.Disposable {
  private readonly views = new Map<string, View>();
  private readonly links = new Links(() => this.visible());
  private readonly marks = new Marks();
  private readonly marked = new Map<string, Marked>();
  private readonly fileSystem = new ViewFileSystem((uri) => this.viewAt(uri));
  private readonly loadEmitter = new vscode.EventEmitter<void>();
  /** A view has new text on screen. */
  readonly onLoad = this.loadEmitter.event;
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly server: Server,
    private readonly files: MirFiles,
    private readonly functions: Functions,
  ) {
    this.subscriptions = vscode.Disposable.from(
      this.links,
      this.marks,
      vscode.workspace.registerFileSystemProvider(SCHEME, this.fileSystem, {
        isCaseSensitive: true,
        isReadonly: true,
      }),
      registerDefinitions((uri) => this.viewAt(uri)),
      files.onChange((uri) =>
        this.invalidate((address) => filesOf(address).some((file) => sameUri(file, uri))),
      ),
      server.onHealth((health) => this.invalidate(() => health === "running")),
      vscode.window.onDidChangeVisibleTextEditors(() => this.update()),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.views.delete(uri.toString())),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        const view = this.viewAt(document.uri);
        if (!view) return;
        this.present();
        this.loadEmitter.fire();
        if (view.hasLostPlace) void this.findPlace(view);
      }),
    );
    this.update();
  }

  /**
   * Opens a view beside its file, in place of the one that is there.
   * A source has room for two: its compact MIR, and the code made of that.
   */
  async show(address: Address, instead?: Address): Promise<void> {
    const uri = toUri(address);
    const shown = this.allVisibleFor(address.source);
    const isRival = ({ kind }: Address) =>
      !isSource(address.source) || (kind === "mir") === (address.kind === "mir");
    const replaced =
      shown.find((view) => isRival(view.address)) ??
      shown.find((view) => view.address.kind === instead?.kind);
    const neighbours = [shown[0]?.uri, compiledUri(address.source)];
    const beside = neighbours.find((other) => other && editorsOf(other).length > 0) ?? address.source;
    const viewColumn = (replaced && editorsOf(replaced.uri)[0]?.viewColumn) ?? columnBeside(beside);
    const preserveFocus = vscode.window.activeTextEditor?.document.uri.scheme !== SCHEME;
    await vscode.window.withProgress({ title: "Compiling", location: vscode.ProgressLocation.Window }, () =>
      vscode.window.showTextDocument(uri, { viewColumn, preserveFocus, preview: false }),
    );
    if (replaced && !sameUri(replaced.uri, uri)) await closeTabs(replaced.uri);
    const view = this.viewAt(uri);
    if (view) await this.findPlace(view);
  }

  /** Changes the function of those views of a file that show only one. */
  async turnTo(source: vscode.Uri, name: string): Promise<void> {
    for (const { address } of this.allVisibleFor(source)) {
      if (address.function !== undefined && address.function !== name)
        await this.show({ ...address, function: name });
    }
  }

  lead(mir: vscode.Uri, ranges: Range[], from: vscode.TextEditor): void {
    this.links.lead(mir, ranges, from);
  }

  /** A view of a source's whole module starts at the cursor's function. */
  async revealFunction(source: vscode.Uri): Promise<void> {
    const view = this.visibleFor(source);
    if (!view || view.address.function !== undefined || sameUri(view.content.mir, source)) return;
    // What the compiler puts in front of the user's own functions is no place to start.
    const name = (await this.functions.atCursor(source)) ?? (await this.functions.firstDeclared(source));
    const range = name === undefined ? undefined : view.content.map.ofFunction(name);
    if (!range || name === view.revealed) return;
    view.revealed = name;
    for (const editor of editorsOf(view.uri))
      editor.revealRange(toRange(range), vscode.TextEditorRevealType.AtTop);
  }

  /** Shows a document's faults in it, and not in the Problems panel. */
  markOnly(uri: vscode.Uri, diagnostics: vscode.Diagnostic[]): void {
    this.marked.set(uri.toString(), { uri, diagnostics });
    this.present();
  }

  /** What is on screen of a file. */
  shownFor(source: vscode.Uri): Address | undefined {
    return this.visibleFor(source)?.address;
  }

  /** The function under the cursor, if the focus is in a view. */
  functionAtCursor(): string | undefined {
    const editor = vscode.window.activeTextEditor;
    return (
      editor && this.viewAt(editor.document.uri)?.content.map.at("target", cursorOf(editor))[0]?.function
    );
  }

  /** The place in `mir` that an editor's cursor stands for, if it shows that document or a view of it. */
  placeIn(mir: vscode.Uri, editor: vscode.TextEditor): Position | undefined {
    if (sameUri(editor.document.uri, mir)) return cursorOf(editor);
    const content = this.viewAt(editor.document.uri)?.content;
    return content && sameUri(content.mir, mir) ? content.map.sourceOf(cursorOf(editor))?.start : undefined;
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async findPlace(view: View): Promise<void> {
    if (view.content.map.isEmpty) return;
    view.hasLostPlace = false;
    this.links.revealInViews(view.address.source);
    // If the next compile has failed meanwhile, the view says so.
    await this.revealFunction(view.address.source).catch(() => undefined);
  }

  private viewAt(uri: vscode.Uri): View | undefined {
    const key = uri.toString();
    const address = this.views.has(key) ? undefined : fromUri(uri);
    if (address) this.views.set(key, new View(this.server, uri, address, () => this.present()));
    return this.views.get(key);
  }

  private visible(): View[] {
    return [
      ...new Set(vscode.window.visibleTextEditors.flatMap(({ document }) => this.viewAt(document.uri) ?? [])),
    ];
  }

  private allVisibleFor(source: vscode.Uri): View[] {
    return this.visible().filter(({ address }) => sameUri(address.source, source));
  }

  /** Of two, the one that has the focus. */
  private visibleFor(source: vscode.Uri): View | undefined {
    const [shown, active] = [this.allVisibleFor(source), vscode.window.activeTextEditor?.document.uri];
    return shown.find(({ uri }) => active && sameUri(uri, active)) ?? shown[0];
  }

  private invalidate(isAffected: (address: Address) => boolean): void {
    const affected = [...this.views.values()].filter(({ address }) => isAffected(address));
    for (const view of affected) view.stale = true;
    if (affected.length > 0 || this.marked.size > 0) this.update();
  }

  private update(): void {
    for (const view of this.visible()) if (view.stale) void view.refresh();
    this.present();
  }

  private present(): void {
    const visible = this.visible();
    // New text is presented again once VS Code has taken it.
    for (const { uri, content, loadedAt } of visible) {
      if (loadedAt > 0 && editorsOf(uri)[0]?.document.getText() !== content.text)
        this.fileSystem.changed(uri);
    }
    const ofViews = visible.map(({ uri, address, content: { diagnostics } }) => ({
      uri,
      diagnostics,
      isFaded: this.files.isCompiling(address.source),
    }));
    const ofSources = [...this.marked.values()].map(({ uri, diagnostics }) => {
      const state = this.files.get(sourceBehind(uri))?.compile?.state;
      // Where the compile has failed, a message stands in for the MIR.
      return { uri, diagnostics: state === "failed" ? [] : diagnostics, isFaded: state === "running" };
    });
    this.marks.show([...ofViews, ...ofSources]);
    this.links.repaint();
  }
}
