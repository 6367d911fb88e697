import * as vscode from "vscode";
import type { Graphs } from "./graph/graphs";
import { type Address, fromUri, sourceBehind } from "./views/address";

/** What a command acts on. Only a view or a graph has a function of its own. */
export type Subject = Pick<Address, "source"> & Partial<Address>;

/** The file that a menu passed, else the one in front, or the file behind that view or graph. */
export function subjectOf(graphs: Graphs, argument?: unknown): Subject | undefined {
  const uri = argument instanceof vscode.Uri ? argument : vscode.window.activeTextEditor?.document.uri;
  if (uri?.scheme === "file" || uri?.scheme === "untitled") return { source: uri };
  // The focus may be in the output panel, which counts as an editor.
  const tab = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  const shown =
    tab instanceof vscode.TabInputText
      ? (fromUri(tab.uri) ?? { source: sourceBehind(tab.uri) ?? tab.uri })
      : graphs.active;
  return (uri && fromUri(uri)) ?? shown;
}
