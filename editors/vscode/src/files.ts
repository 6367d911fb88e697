// What the server last said of each MIR file. It also decides where the menus appear.

import * as vscode from "vscode";
import type { Status } from "./protocol";
import { Refresher } from "./refresher";
import type { Server } from "./server/server";

export class MirFiles implements vscode.Disposable {
  private readonly statuses = new Map<string, Status>();
  private readonly changeEmitter = new vscode.EventEmitter<vscode.Uri>();
  readonly onChange = this.changeEmitter.event;
  private readonly subscriptions: vscode.Disposable;
  /** The last status of any file, which at least tells the mode. */
  latest: Status | undefined;

  /** A first scan may find thousands of files, which must not each send the whole list. */
  private readonly menus = new Refresher(async () => {
    const paths = [...this.statuses.keys()].map((uri) => [vscode.Uri.parse(uri).fsPath, true]);
    await vscode.commands.executeCommand("setContext", "nyllvm.mirFiles", Object.fromEntries(paths));
  });

  constructor(server: Server) {
    this.subscriptions = server.onStatus((status) => this.record(status));
  }

  get(uri: vscode.Uri | undefined): Status | undefined {
    return uri && this.statuses.get(uri.toString());
  }

  isCompiling(uri: vscode.Uri): boolean {
    return this.get(uri)?.compile?.state === "running";
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private record(status: Status): void {
    const uri = vscode.Uri.parse(status.uri);
    const count = this.statuses.size;
    if (status.format === null) this.statuses.delete(uri.toString());
    else this.statuses.set(uri.toString(), status);
    this.latest = status;
    if (this.statuses.size !== count) void this.menus.request();
    this.changeEmitter.fire(uri);
  }
}
