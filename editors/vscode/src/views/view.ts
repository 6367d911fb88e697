import type * as vscode from "vscode";
import { linkToManual } from "../manual";
import { Refresher } from "../refresher";
import { isSuperseded, type Server } from "../server/server";
import { reason } from "../wording";
import { type Address, KINDS } from "./address";
import { SourceMap } from "./source-map";

/** The server's latest answer for one view. */
export class View {
  text = "";
  map = new SourceMap([]);
  diagnostics: vscode.Diagnostic[] = [];
  /** The source has changed, and nobody has looked at this view since. */
  stale = true;
  private readonly refresher = new Refresher(() => this.load());

  constructor(
    private readonly server: Server,
    readonly uri: vscode.Uri,
    readonly address: Address,
    private readonly onLoad: (view: View) => void,
  ) {}

  refresh(): Promise<void> {
    this.stale = false;
    return this.refresher.request();
  }

  private async load(): Promise<void> {
    const { source, kind, function: name } = this.address;
    try {
      const textDocument = await this.server.identify(source);
      const result = await this.server.request("nyllvm/view", { textDocument, kind, function: name });
      const converter = (await this.server.running()).protocol2CodeConverter;
      this.diagnostics = linkToManual(await converter.asDiagnostics(result.diagnostics));
      this.text = result.text;
      this.map = new SourceMap(result.map);
    } catch (error) {
      if (isSuperseded(error)) return;
      const { label, comment } = KINDS[kind];
      this.diagnostics = [];
      this.text = `${label} is not available: ${reason(error)}`.replace(/^/gm, `${comment} `);
      this.map = new SourceMap([]);
    }
    this.onLoad(this);
  }
}
