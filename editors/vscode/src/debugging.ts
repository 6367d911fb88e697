// The debugger: starting the adapter, F5 without a launch.json, and the graph that follows each stop.

import * as path from "node:path";
import * as vscode from "vscode";
import { saveIfSource } from "./editors";
import { reporting } from "./failures";
import type { Features } from "./features";
import { adapterFlags, writeFiles } from "./server/settings";
import { subjectOf } from "./subject";

const TYPE = "nyllvm";
export const DEBUG_WITNESS = "nyllvm.debugWitness";

/** Starts debugging a file. With a `witness`, that function runs to where it parts from its source. */
export async function debug(file: vscode.Uri, witness?: string): Promise<void> {
  if (file.scheme !== "file") throw new Error("save the file first.");
  await saveIfSource(file);
  const configuration = { ...configurationFor(file), witness };
  await vscode.debug.startDebugging(vscode.workspace.getWorkspaceFolder(file), configuration);
}

function configurationFor(file: vscode.Uri): vscode.DebugConfiguration {
  return { type: TYPE, request: "launch", name: path.basename(file.fsPath), program: file.fsPath };
}

function programOf(session: vscode.DebugSession): vscode.Uri {
  const folder = session.workspaceFolder?.uri.fsPath ?? "";
  return vscode.Uri.file(path.resolve(folder, String(session.configuration.program)));
}

export function registerDebugger({ server, graphs }: Features): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.debug.registerDebugConfigurationProvider(TYPE, {
      resolveDebugConfiguration(_, given) {
        const file = subjectOf(graphs)?.source;
        const inFront = file && { ...configurationFor(file), noDebug: given.noDebug as unknown };
        // Without a launch.json, there is nothing in it.
        const configuration = "request" in given ? given : inFront;
        return configuration && { writeFiles: writeFiles(), ...configuration };
      },
    }),
    vscode.debug.registerDebugAdapterDescriptorFactory(TYPE, {
      async createDebugAdapterDescriptor(session) {
        const cwd = session.workspaceFolder?.uri.fsPath ?? path.dirname(programOf(session).fsPath);
        return new vscode.DebugAdapterExecutable((await server.choose()).binary, adapterFlags(), { cwd });
      },
    }),
    vscode.debug.onDidReceiveDebugSessionCustomEvent(({ session, event, body }) => {
      if (session.type !== TYPE || event !== "nyllvm/block") return;
      const stop = body as { function: string; block: number | null };
      void graphs.followRun(programOf(session), stop.function, stop.block);
    }),
    vscode.debug.onDidTerminateDebugSession((session) => {
      if (session.type === TYPE) graphs.endRun(programOf(session));
    }),
    vscode.commands.registerCommand(DEBUG_WITNESS, (uri: string, name: string) =>
      reporting(server, "Debug Witness", async () => {
        const source = vscode.Uri.parse(uri);
        await graphs.show(source, name);
        await debug(source, name);
      }),
    ),
  );
}
