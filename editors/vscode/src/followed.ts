// Tells the server which files have a view or a graph, so that it watches them wherever they are.

import * as vscode from "vscode";
import type { Graphs } from "./graph/graphs";
import type { Server } from "./server/server";
import { filesOf, fromUri, sourceBehind } from "./views/address";

function viewedFiles(): vscode.Uri[] {
  return vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .flatMap(({ input }) => (input instanceof vscode.TabInputText ? input.uri : []))
    .flatMap((uri) => {
      const address = fromUri(uri);
      return address ? filesOf(address) : (sourceBehind(uri) ?? []);
    });
}

export function reportFollowed(server: Server, graphs: Graphs): vscode.Disposable {
  let reported = "";
  const report = () => {
    const uris = [...new Set([...viewedFiles(), ...graphs.sources].map(String))].sort();
    if (uris.join() === reported) return;
    reported = uris.join();
    server.notify("nyllvm/follow", { uris });
  };
  return vscode.Disposable.from(
    vscode.window.tabGroups.onDidChangeTabs(report),
    graphs.onChange(report),
    server.onHealth((health) => {
      reported = "";
      if (health === "running") report();
    }),
  );
}
