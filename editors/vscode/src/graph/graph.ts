// One graph panel, and the function that it draws.

import * as vscode from "vscode";
import { editorsOf, jumpTo, shortName } from "../editors";
import { explained } from "../failures";
import type { MirFiles } from "../files";
import type { Functions } from "../functions";
import type { Position } from "../protocol";
import { Refresher } from "../refresher";
import { inDocument, isSuperseded, type Server } from "../server/server";
import type { Views } from "../views/views";
import type { FromWebview, ToWebview } from "./messages";

export interface Services {
  server: Server;
  files: MirFiles;
  functions: Functions;
  views: Views;
}

export function titleOf(source: vscode.Uri, name: string): string {
  return `Graph: ${shortName(source)} · ${name}`;
}

export class Graph {
  private readonly refresher = new Refresher(() => this.load());
  private closed = false;
  /** The file has changed while the panel was hidden. */
  private stale = false;
  /** The document that the graph's ranges are in. For a `.hako` file that is its MIR. */
  private mir: vscode.Uri;
  /** Where the debugger has stopped. */
  private stop: { name: string; block: number | null } | undefined;

  constructor(
    private readonly services: Services,
    readonly panel: vscode.WebviewPanel,
    readonly source: vscode.Uri,
    public name: string,
    private fold: boolean,
  ) {
    this.mir = source;
    panel.webview.onDidReceiveMessage((message: FromWebview) =>
      this.receive(message).catch((error: unknown) => this.fail(error)),
    );
    // A mere change of focus must not redraw, or the click that brought it would be lost.
    panel.onDidChangeViewState(() => this.stale && this.refresh());
    panel.onDidDispose(() => (this.closed = true));
  }

  async refresh(): Promise<void> {
    if (this.closed) return;
    this.panel.title = titleOf(this.source, this.name);
    if (this.services.files.isCompiling(this.source)) this.post({ type: "compiling" });
    this.stale = !this.panel.visible;
    if (!this.stale) await this.refresher.request();
  }

  toggleFold(): Promise<void> {
    this.fold = !this.fold;
    return this.refresh();
  }

  followCursor(editor: vscode.TextEditor): void {
    const position = this.services.views.placeIn(this.mir, editor);
    if (position) this.pointAt(position);
  }

  pointAt(position: Position): void {
    this.post({ type: "cursor", position });
  }

  async followRun(name: string, block: number | null): Promise<void> {
    this.stop = { name, block };
    if (name === this.name) {
      this.showRun();
    } else {
      this.name = name;
      await this.refresh();
    }
  }

  endRun(): void {
    this.stop = undefined;
    this.showRun();
  }

  private showRun(): void {
    this.post({ type: "running", block: this.stop?.name === this.name ? this.stop.block : null });
  }

  private post(message: ToWebview): void {
    if (!this.closed) void this.panel.webview.postMessage(message);
  }

  private async receive(message: FromWebview): Promise<void> {
    if (message.type === "jump") return jumpTo(this.mir, message.range, this.panel.viewColumn);
    if (message.type === "toggleFold") return this.toggleFold();
    if (message.type === "pickFunction")
      this.name = (await this.services.functions.pick(this.source)) ?? this.name;
    return this.refresh();
  }

  private async load(): Promise<void> {
    const { server, views } = this.services;
    const subject = { function: this.name, fold: this.fold };
    const address = { source: this.source.toString(), ...subject };
    try {
      const cfg = await server.request("nyllvm/cfg", { ...inDocument(this.source), ...subject });
      const mir = (this.mir = vscode.Uri.parse(cfg.uri));
      const editors = [vscode.window.activeTextEditor, ...editorsOf(mir)];
      const cursor = editors.map((editor) => editor && views.placeIn(mir, editor)).find(Boolean);
      this.post({ type: "graph", cfg, address, cursor });
      this.showRun();
    } catch (error) {
      if (!isSuperseded(error)) this.fail(error);
    }
  }

  private fail(error: unknown): void {
    this.post({ type: "unavailable", reason: explained(error) });
  }
}
