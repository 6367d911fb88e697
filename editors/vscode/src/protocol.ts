// The server's protocol extensions, as docs/protocol.md describes them.

import type { Diagnostic, Range, TextDocumentIdentifier } from "vscode-languageclient";

export type { Position, Range } from "vscode-languageclient";

export interface Status {
  uri: string;
  version: number | null;
  functions: number;
  recompiled: string[];
  millis: number;
  mode: "strict" | "lenient";
}

export type ViewKind = "ir" | "optimized" | "asm" | "mir";

export interface Mapping {
  source: Range;
  target: Range;
  kind: "function" | "block" | "instruction";
  function: string;
  block: number | null;
}

export interface ViewResult {
  text: string;
  map: Mapping[];
  diagnostics: Diagnostic[];
}

export interface Block {
  id: number;
  range: Range;
  instructions: { text: string; range: Range }[];
  reachable: boolean;
  idom: number | null;
  count: number | null;
}

export interface PhiInput {
  dst: number;
  value: number | null;
  status: "ok" | "missing" | "unavailable";
}

export interface Edge {
  from: number;
  to: number;
  label: "then" | "else" | null;
  back: boolean;
  phiInputs: PhiInput[];
  count: number | null;
}

export interface Fault {
  code: string;
  severity: "error" | "warning";
  message: string;
  block: number | null;
  range: Range;
  path: number[];
}

export interface Cfg {
  function: string;
  entry: number | null;
  blocks: Block[];
  edges: Edge[];
  faults: Fault[];
}

export interface RunResult {
  stdout: string;
  stderr: string;
  exitCode: number;
  truncated: boolean;
}

interface InDocument {
  textDocument: TextDocumentIdentifier;
}

/** The parameters and result of each request that the extension sends itself. */
export interface Requests {
  "nyllvm/view": [InDocument & { kind: ViewKind; function?: string }, ViewResult];
  "nyllvm/cfg": [InDocument & { function: string }, Cfg];
  "nyllvm/explain": [{ code: string }, { markdown: string }];
  "nyllvm/run": [InDocument & { maxSteps?: number }, RunResult];
  "textDocument/documentSymbol": [InDocument, { name: string; range: Range }[] | null];
  "workspace/executeCommand": [
    { command: "nyllvm.emitObject"; arguments: string[] },
    { path: string; bytes: number },
  ];
}
