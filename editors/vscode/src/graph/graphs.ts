// The graph panels, one for each file.

import * as vscode from "vscode";
import { columnBeside, cursorOf, jumpTo } from "../editors";
import { pickFunction } from "../functions";
import { Refresher } from "../refresher";
import { isSuperseded, type Server } from "../server/server";
import { reason } from "../wording";
import type { FromWebview, GraphAddress, ToWebview } from "./messages";
import { page } from "./page";

const VIEW_TYPE = "nyllvm.graph";

class Graph {
  private readonly refresher = new Refresher(() => this.load());
  private closed = false;

  constructor(
    private readonly server: Server,
    readonly panel: vscode.WebviewPanel,
    readonly source: vscode.Uri,
    public name: string,
  ) {
    panel.webview.onDidReceiveMessage((message: FromWebview) =>
      this.receive(message).catch((error: unknown) =>
        this.post({ type: "unavailable", reason: reason(error) }),
      ),
    );
    panel.onDidChangeViewState(() => this.refresh());
    panel.onDidDispose(() => (this.closed = true));
  }

  async refresh(): Promise<void> {
    if (!this.closed && this.panel.visible) await this.refresher.request();
  }

  post(message: ToWebview): void {
    if (!this.closed) void this.panel.webview.postMessage(message);
  }

  private async receive(message: FromWebview): Promise<void> {
    if (message.type === "jump") return jumpTo(this.source, message.range);
    if (message.type === "pickFunction")
      this.name = (await pickFunction(this.server, this.source)) ?? this.name;
    return this.refresh();
  }

  private async load(): Promise<void> {
    const address = { source: this.source.toString(), function: this.name };
    try {
      this.panel.title = `Graph: ${this.name}`;
      const textDocument = await this.server.identify(this.source);
      const cfg = await this.server.request("nyllvm/cfg", { textDocument, function: address.function });
      this.post({ type: "graph", cfg, address });
    } catch (error) {
      if (!isSuperseded(error)) this.post({ type: "unavailable", reason: reason(error) });
    }
  }
}

export class Graphs implements vscode.WebviewPanelSerializer<GraphAddress | undefined>, vscode.Disposable {
  private readonly graphs = new Map<string, Graph>();
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly server: Server,
    private readonly assets: vscode.Uri,
  ) {
    this.subscriptions = vscode.Disposable.from(
      vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, this),
      server.onStatus(({ uri }) => this.refresh(vscode.Uri.parse(uri))),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
        const graph = this.graphs.get(textEditor.document.uri.toString());
        const cursor = graph && cursorOf(textEditor);
        if (cursor) graph.post({ type: "cursor", position: cursor });
      }),
    );
  }

  /** The graph that has the focus. */
  get active(): { source: vscode.Uri; function: string } | undefined {
    const graph = [...this.graphs.values()].find(({ panel }) => panel.active);
    return graph && { source: graph.source, function: graph.name };
  }

  async show(source: vscode.Uri, name: string): Promise<void> {
    const graph = this.graphs.get(source.toString());
    if (graph) {
      graph.name = name;
      graph.panel.reveal(undefined, true);
      return graph.refresh();
    }
    const place = { viewColumn: columnBeside(source), preserveFocus: true };
    // Keeping the page alive keeps the user's pan and zoom.
    const panel = vscode.window.createWebviewPanel(VIEW_TYPE, "Graph", place, {
      retainContextWhenHidden: true,
    });
    this.adopt(panel, source, name);
  }

  async refresh(source: vscode.Uri): Promise<void> {
    await this.graphs.get(source.toString())?.refresh();
  }

  deserializeWebviewPanel(panel: vscode.WebviewPanel, address: GraphAddress | undefined): Promise<void> {
    const source = address && vscode.Uri.parse(address.source);
    if (source && !this.graphs.has(source.toString())) this.adopt(panel, source, address.function);
    else panel.dispose();
    return Promise.resolve();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private adopt(panel: vscode.WebviewPanel, source: vscode.Uri, name: string): void {
    this.graphs.set(source.toString(), new Graph(this.server, panel, source, name));
    panel.onDidDispose(() => this.graphs.delete(source.toString()));
    panel.webview.options = { enableScripts: true, localResourceRoots: [this.assets] };
    panel.webview.html = page(panel.webview, this.assets);
  }
}
