// A view's URI says all there is to know about it, so VS Code can reopen it after a reload.

import * as vscode from "vscode";
import { shortName } from "../editors";
import type { ViewKind } from "../protocol";

export const SCHEME = "nyllvm";

/** That of a source's MIR, as the compiler wrote it. The server gives it the same address. */
export const COMPILED_SCHEME = "nyllvm-compiled";
const COMPILED_SUFFIX = ".mir";

export function compiledUri(source: vscode.Uri): vscode.Uri {
  return source.with({ scheme: COMPILED_SCHEME, path: source.path + COMPILED_SUFFIX });
}

/** The source whose MIR this is. VS Code also asks for the folders above that, which are none. */
export function sourceBehind(uri: vscode.Uri): vscode.Uri | undefined {
  if (uri.scheme !== COMPILED_SCHEME || !uri.path.toLowerCase().endsWith(`.hako${COMPILED_SUFFIX}`))
    return undefined;
  return vscode.Uri.file(uri.path.slice(0, -COMPILED_SUFFIX.length));
}

export type Kind = ViewKind | "diff";

export interface Address {
  source: vscode.Uri;
  kind: Kind;
  /** Absent for the whole module. */
  function?: string;
  /** Compact MIR without its copies. */
  fold?: boolean;
  /** The older side of a diff. Absent for the source's own previous version. */
  against?: vscode.Uri;
}

/** The suffix selects the grammar: see `languages` in package.json. */
export const KINDS: Record<Kind, { label: string; suffix: string; comment: string }> = {
  ir: { label: "LLVM IR", suffix: ".mir.ll", comment: ";" },
  optimized: { label: "Optimized LLVM IR", suffix: ".mir.opt.ll", comment: ";" },
  asm: { label: "Assembly", suffix: ".mir.s", comment: "#" },
  mir: { label: "Compact MIR", suffix: ".mir.txt", comment: ";" },
  diff: { label: "Comparison", suffix: ".diff", comment: "#" },
};

/** The files whose changes a view follows. */
export function filesOf({ source, against }: Address): vscode.Uri[] {
  return against ? [source, against] : [source];
}

export function toUri(address: Address): vscode.Uri {
  const { source, kind, function: name } = address;
  // What a kind has no use for is left out, so that each view has one URI.
  const fold = kind === "mir" && address.fold ? true : undefined;
  const against = kind === "diff" ? address.against : undefined;
  const older = kind === "diff" ? `${against ? shortName(against) : "previous"} → ` : "";
  // A tab shows only what follows the last slash, and names such as `add/2` have one.
  const parts = [older + shortName(source), name?.replace(/[/\\]/g, "-"), fold && "folded"];
  // VS Code tells tabs of one name apart by their folders.
  const folders = vscode.workspace.asRelativePath(source).split("/").slice(0, -1).filter(Boolean);
  const path = ["", ...folders, parts.filter(Boolean).join(" · ") + KINDS[kind].suffix].join("/");
  const query = { source: source.toString(), kind, function: name, fold, against: against?.toString() };
  return vscode.Uri.from({ scheme: SCHEME, path, query: JSON.stringify(query) });
}

/** VS Code and other extensions also ask for a view's folder and neighbours, which are no views. */
export function fromUri(uri: vscode.Uri): Address | undefined {
  if (uri.scheme !== SCHEME || uri.query === "") return undefined;
  const address = JSON.parse(uri.query, (key, value: string) =>
    key === "source" || key === "against" ? vscode.Uri.parse(value) : value,
  ) as Address;
  return uri.path.endsWith(KINDS[address.kind].suffix) ? address : undefined;
}
