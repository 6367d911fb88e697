import * as vscode from "vscode";
import { startWhenNeeded } from "./autostart";
import { type Features, interceptCommands, registerFileCommands, subjectOf } from "./commands";
import { Graphs } from "./graph/graphs";
import { linkToManual, registerManual } from "./manual";
import { Runner } from "./run";
import { Server } from "./server/server";
import { toggleStrict } from "./server/settings";
import { StatusItem } from "./status";
import { Views } from "./views/views";

let activeServer: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const server = (activeServer = new Server(context, {
    handleDiagnostics: (uri, diagnostics, next) => next(uri, linkToManual(diagnostics)),
    executeCommand: interceptCommands(() => features),
  }));
  const views = new Views(server);
  const graphs = new Graphs(server, vscode.Uri.joinPath(context.extensionUri, "dist", "webview"));
  const runner = new Runner(server);
  const features: Features = { server, views, graphs, runner };
  const status = new StatusItem(server, () => subjectOf(graphs)?.source);

  context.subscriptions.push(
    views,
    graphs,
    runner,
    status,
    registerManual(server),
    registerFileCommands(features),
    vscode.commands.registerCommand("nyllvm.toggleStrict", () => toggleStrict(status.current?.mode)),
    vscode.commands.registerCommand("nyllvm.restartServer", () => server.restart()),
    vscode.commands.registerCommand("nyllvm.showLog", () => server.log.show()),
    startWhenNeeded(server),
  );
}

export async function deactivate(): Promise<void> {
  await activeServer?.stop();
}
