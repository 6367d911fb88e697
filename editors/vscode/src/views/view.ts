import * as vscode from "vscode";
import { explained } from "../failures";
import { linkToManual } from "../manual";
import { Refresher } from "../refresher";
import { inDocument, isSuperseded, type Server } from "../server/server";
import { type Address, KINDS } from "./address";
import type { Readable } from "./file-system";
import { SourceMap } from "./source-map";

interface Content {
  text: string;
  /** The document that `map` leads to. For a `.hako` file that is its MIR. */
  mir: vscode.Uri;
  map: SourceMap;
  diagnostics: vscode.Diagnostic[];
}

/** The server's latest answer for one view. */
export class View implements Readable {
  content: Content;
  loadedAt = 0;
  /** The source has changed, and nobody has looked at this view since. */
  stale = true;
  /** The function that it was last scrolled to. */
  revealed: string | undefined;
  /** A message has stood in for the text, and so scrolled it to the top. */
  hasLostPlace = false;
  private readonly refresher = new Refresher(() => this.load());

  constructor(
    private readonly server: Server,
    readonly uri: vscode.Uri,
    readonly address: Address,
    private readonly onLoad: () => void,
  ) {
    this.content = this.plain("");
  }

  refresh(): Promise<void> {
    this.stale = false;
    return this.refresher.request();
  }

  private async load(): Promise<void> {
    const before = this.content.text;
    try {
      this.content = await this.fetch();
    } catch (error) {
      if (isSuperseded(error)) return;
      [this.hasLostPlace, this.revealed] = [true, undefined];
      const { label, comment } = KINDS[this.address.kind];
      this.content = this.plain(
        `${label} is not available: ${explained(error)}`.replace(/^/gm, `${comment} `),
      );
    }
    if (this.content.text !== before) this.loadedAt = Math.max(Date.now(), this.loadedAt + 1);
    this.onLoad();
  }

  private async fetch(): Promise<Content> {
    const { source, kind, function: name, fold, against } = this.address;
    const subject = { ...inDocument(source), function: name };
    if (kind === "diff") {
      const { text } = await this.server.request("nyllvm/diff", { ...subject, against: against?.toString() });
      return this.plain(text || "# Nothing has changed but ids, order, copies and repeated constants.\n");
    }
    const result = await this.server.request("nyllvm/view", { ...subject, kind, fold });
    const converter = (await this.server.running()).protocol2CodeConverter;
    return {
      text: result.text,
      mir: vscode.Uri.parse(result.uri),
      map: new SourceMap(result.map, result.faults),
      diagnostics: linkToManual(await converter.asDiagnostics(result.diagnostics)),
    };
  }

  private plain(text: string): Content {
    return { text, mir: this.address.source, map: new SourceMap([], []), diagnostics: [] };
  }
}
