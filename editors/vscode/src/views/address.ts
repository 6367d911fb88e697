// A view's URI says all there is to know about it, so VS Code can reopen it from its history.

import * as vscode from "vscode";
import { fileName } from "../editors";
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
  const stem = name?.replace(/[/\\]/g, "-") ?? fileName(source).replace(/(\.mir)?\.json$/, "");
  const query = JSON.stringify({ source: source.toString(), kind, function: name });
  return vscode.Uri.from({ scheme: SCHEME, path: `/${stem}${KINDS[kind].suffix}`, query });
}

export function fromUri(uri: vscode.Uri): Address | undefined {
  if (uri.scheme !== SCHEME) return undefined;
  const address = JSON.parse(uri.query) as Omit<Address, "source"> & { source: string };
  return { ...address, source: vscode.Uri.parse(address.source) };
}
