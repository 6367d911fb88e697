// The status item, and the list of MIR files that decides where menus appear.

import * as vscode from "vscode";
import type { Status } from "./protocol";
import type { Server } from "./server/server";
import { counted } from "./wording";

const NAMES_SHOWN = 8;
const LINKS = [
  "[Toggle Strict](command:nyllvm.toggleStrict)",
  "[Restart Server](command:nyllvm.restartServer)",
  "[Show Log](command:nyllvm.showLog)",
];

export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left);
  private readonly statuses = new Map<string, Status>();
  private latest: Status | undefined;
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly server: Server,
    private readonly activeSource: () => vscode.Uri | undefined,
  ) {
    this.item.name = "nyllvm";
    this.subscriptions = vscode.Disposable.from(
      this.item,
      server.onStatus((status) => this.record(status)),
      server.onHealth(() => this.render()),
      vscode.window.onDidChangeActiveTextEditor(() => this.render()),
    );
  }

  /** The last update of the file in front, else of any file. */
  get current(): Status | undefined {
    return this.statuses.get(this.activeSource()?.toString() ?? "") ?? this.latest;
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private record(status: Status): void {
    this.latest = status;
    // A workspace may hold thousands of closed files, and only open ones need remembering.
    const uri = vscode.Uri.parse(status.uri);
    const known = this.statuses.has(uri.toString());
    if (known || status.version !== null) this.statuses.set(uri.toString(), status);
    if (!known && status.version !== null) {
      const paths = [...this.statuses.keys()].map((key) => vscode.Uri.parse(key).fsPath);
      void vscode.commands.executeCommand("setContext", "nyllvm.mirFiles", paths);
    }
    this.render();
  }

  private render(): void {
    const { item, current } = this;
    const { health } = this.server;
    if (health === "idle") return;
    const tooltip = new vscode.MarkdownString();
    tooltip.isTrusted = {
      enabledCommands: ["nyllvm.toggleStrict", "nyllvm.restartServer", "nyllvm.showLog"],
    };
    item.command = "nyllvm.showLog";
    item.backgroundColor = undefined;
    if (health === "failed") {
      item.text = "$(error) nyllvm: stopped";
      item.command = "nyllvm.restartServer";
      item.backgroundColor = new vscode.ThemeColor("statusBarItem.errorBackground");
    } else if (health === "starting") {
      item.text = "$(loading~spin) nyllvm";
    } else if (current) {
      const { mode, recompiled, functions, millis } = current;
      const time = millis < 1 ? "<1" : Math.round(millis);
      item.text = `nyllvm ${mode}: ${recompiled.length} of ${counted(functions, "function")}, ${time} ms`;
      item.command = "nyllvm.toggleStrict";
      tooltip.appendText(describeRecompiled(recompiled)).appendMarkdown("\n\n");
    } else {
      item.text = "nyllvm";
    }
    item.tooltip = tooltip.appendMarkdown(LINKS.join(" · "));
    item.show();
  }
}

function describeRecompiled(names: string[]): string {
  if (names.length === 0) return "The last update recompiled nothing.";
  const rest = names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : "";
  return `The last update recompiled ${names.slice(0, NAMES_SHOWN).join(", ")}${rest}.`;
}
