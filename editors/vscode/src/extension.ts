import * as vscode from "vscode";
import { startWhenNeeded } from "./autostart";
import { interceptCommands, registerFileCommands } from "./commands";
import { followCursor } from "./cursor";
import { registerDebugger } from "./debugging";
import { recogniseDumps } from "./dumps";
import { enableCompiler } from "./failures";
import type { Features } from "./features";
import { MirFiles } from "./files";
import { reportFollowed } from "./followed";
import { Functions } from "./functions";
import { Graphs } from "./graph/graphs";
import { revealHiddenFaults } from "./long-lines";
import { registerManual } from "./manual";
import { adjustments } from "./middleware";
import { followProject, toggleStrict } from "./mode";
import { keepBuffersFresh } from "./reload";
import { Runner } from "./run";
import { Server } from "./server/server";
import { linkStatements } from "./statements";
import { StatusItem } from "./status";
import { subjectOf } from "./subject";
import { registerCompiled } from "./views/compiled";
import { registerFaultNavigation } from "./views/next-fault";
import { Views } from "./views/views";

let activeServer: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const middleware = { ...adjustments(() => features), executeCommand: interceptCommands(() => features) };
  const server = (activeServer = new Server(context, middleware));
  const files = new MirFiles(server);
  const functions = new Functions(server, files);
  const views = new Views(server, files, functions);
  const assets = vscode.Uri.joinPath(context.extensionUri, "dist", "webview");
  const graphs = new Graphs({ server, files, functions, views }, assets);
  const runner = new Runner(server);
  const features: Features = { server, files, functions, views, graphs, runner };
  const activeSource = () => subjectOf(graphs)?.source;

  context.subscriptions.push(
    files,
    functions,
    views,
    graphs,
    runner,
    new StatusItem(server, files, activeSource),
    keepBuffersFresh(files),
    reportFollowed(server, graphs),
    registerCompiled(server, files),
    followCursor(features),
    linkStatements(features),
    revealHiddenFaults(features),
    registerFaultNavigation(),
    registerManual(server),
    registerFileCommands(features),
    registerDebugger(features),
    vscode.commands.registerCommand("nyllvm.toggleStrict", () =>
      toggleStrict(files.get(activeSource()) ?? files.latest),
    ),
    vscode.commands.registerCommand("nyllvm.followProjectMode", followProject),
    vscode.commands.registerCommand("nyllvm.enableCompiler", enableCompiler),
    vscode.commands.registerCommand("nyllvm.restartServer", () => server.restart()),
    vscode.commands.registerCommand("nyllvm.showLog", () => server.log.show()),
    recogniseDumps(),
    startWhenNeeded(server),
  );
}

export async function deactivate(): Promise<void> {
  await activeServer?.stop();
}
