// A view's URI says all there is to know about it, so VS Code can reopen it after a reload.

import * as vscode from "vscode";
import { shortName } from "../editors";
import type { ViewKind } from "../protocol";

export const SCHEME = "nyllvm";

export interface Address {
  source: vscode.Uri;
  kind: ViewKind;
  /** Absent for the whole module. */
  function?: string;
}

/** The suffix selects the grammar: see `languages` in package.json. */
export const KINDS: Record<ViewKind, { label: string; suffix: string; comment: string }> = {
  ir: { label: "LLVM IR", suffix: ".mir.ll", comment: ";" },
  optimized: { label: "Optimized LLVM IR", suffix: ".mir.opt.ll", comment: ";" },
  asm: { label: "Assembly", suffix: ".mir.s", comment: "#" },
  mir: { label: "Compact MIR", suffix: ".mir.txt", comment: ";" },
};

export function toUri({ source, kind, function: name }: Address): vscode.Uri {
  // A tab shows only what follows the last slash, and names such as `add/2` have one.
  const title = [shortName(source), name?.replace(/[/\\]/g, "-")].filter(Boolean).join(" · ");
  // VS Code tells tabs of one name apart by their folders.
  const folders = vscode.workspace.asRelativePath(source).split("/").slice(0, -1).filter(Boolean);
  const path = ["", ...folders, title + KINDS[kind].suffix].join("/");
  const query = JSON.stringify({ source: source.toString(), kind, function: name });
  return vscode.Uri.from({ scheme: SCHEME, path, query });
}

/** VS Code and other extensions also ask for a view's folder and neighbours, which are no views. */
export function fromUri(uri: vscode.Uri): Address | undefined {
  if (uri.scheme !== SCHEME || uri.query === "") return undefined;
  const address = JSON.parse(uri.query) as Omit<Address, "source"> & { source: string };
  if (!uri.path.endsWith(KINDS[address.kind].suffix)) return undefined;
  return { ...address, source: vscode.Uri.parse(address.source) };
}
