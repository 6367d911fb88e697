// The graph panels, one for each file.

import * as vscode from "vscode";
import { columnBeside } from "../editors";
import type { Position } from "../protocol";
import { Graph, type Services, titleOf } from "./graph";
import type { GraphAddress } from "./messages";
import { page } from "./page";

const VIEW_TYPE = "nyllvm.graph";

export class Graphs implements vscode.WebviewPanelSerializer<GraphAddress | undefined>, vscode.Disposable {
  private readonly graphs = new Map<string, Graph>();
  private readonly changeEmitter = new vscode.EventEmitter<void>();
  /** A graph has been opened or closed. */
  readonly onChange = this.changeEmitter.event;
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly services: Services,
    private readonly assets: vscode.Uri,
  ) {
    this.subscriptions = vscode.Disposable.from(
      vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, this),
      services.files.onChange((uri) => this.refresh(uri)),
      services.server.onHealth((health) => {
        if (health === "running") for (const graph of this.graphs.values()) void graph.refresh();
      }),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
        if (textEditor !== vscode.window.activeTextEditor) return;
        for (const graph of this.graphs.values()) graph.followCursor(textEditor);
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
    const unrestored = this.unrestoredTabs(source);
    // A view that stands in for a file which is not open stays in sight.
    const isViewAlone = this.services.views.shownFor(source) && vscode.window.tabGroups.all.length === 1;
    const place = {
      viewColumn: isViewAlone ? vscode.ViewColumn.Beside : columnBeside(source),
      preserveFocus: true,
    };
    // Keeping the page alive keeps the user's pan and zoom.
    const panel = vscode.window.createWebviewPanel(VIEW_TYPE, "Graph", place, {
      retainContextWhenHidden: true,
    });
    this.adopt(panel, source, name);
    await vscode.window.tabGroups.close(unrestored, true);
  }

  get sources(): vscode.Uri[] {
    return [...this.graphs.values()].map(({ source }) => source);
  }

  has(source: vscode.Uri): boolean {
    return this.graphs.has(source.toString());
  }

  /** Changes the function of a file's graph, if it has one, without bringing that to the front. */
  async turnTo(source: vscode.Uri, name: string): Promise<void> {
    const graph = this.graphs.get(source.toString());
    if (!graph || graph.name === name) return;
    graph.name = name;
    await graph.refresh();
  }

  /** `position` is in the file's MIR. */
  pointAt(source: vscode.Uri, position: Position): void {
    this.graphs.get(source.toString())?.pointAt(position);
  }

  async followRun(source: vscode.Uri, name: string, block: number | null): Promise<void> {
    await this.graphs.get(source.toString())?.followRun(name, block);
  }

  endRun(source: vscode.Uri): void {
    this.graphs.get(source.toString())?.endRun();
  }

  /** Says whether the file has a graph on screen. */
  async toggleFold(source: vscode.Uri): Promise<boolean> {
    const graph = this.graphs.get(source.toString());
    if (!graph?.panel.visible) return false;
    await graph.toggleFold();
    return true;
  }

  columnOf(source: vscode.Uri): vscode.ViewColumn | undefined {
    return this.graphs.get(source.toString())?.panel.viewColumn;
  }

  async refresh(source: vscode.Uri): Promise<void> {
    await this.graphs.get(source.toString())?.refresh();
  }

  deserializeWebviewPanel(panel: vscode.WebviewPanel, address: GraphAddress | undefined): Promise<void> {
    const source = address && vscode.Uri.parse(address.source);
    if (source && !this.has(source)) this.adopt(panel, source, address.function, address.fold);
    else panel.dispose();
    return Promise.resolve();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  /** After a reload, VS Code restores a graph only once its tab is shown. Until then, only its title tells of it. */
  private unrestoredTabs(source: vscode.Uri): vscode.Tab[] {
    const restored = [...this.graphs.values()].map(({ panel }) => panel.title);
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    const isOurs = ({ input, label }: vscode.Tab) =>
      input instanceof vscode.TabInputWebview &&
      input.viewType.endsWith(VIEW_TYPE) &&
      label.startsWith(titleOf(source, ""));
    return tabs.filter((tab) => isOurs(tab) && !restored.includes(tab.label));
  }

  private adopt(panel: vscode.WebviewPanel, source: vscode.Uri, name: string, fold = false): void {
    this.graphs.set(source.toString(), new Graph(this.services, panel, source, name, fold));
    this.changeEmitter.fire();
    panel.onDidDispose(() => {
      this.graphs.delete(source.toString());
      this.changeEmitter.fire();
    });
    panel.webview.options = { enableScripts: true, localResourceRoots: [this.assets] };
    panel.webview.html = page(panel.webview, this.assets);
  }
}
