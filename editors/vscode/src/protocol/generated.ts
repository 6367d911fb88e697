// Generated from src/server/protocol by `UPDATE_DOCS=1 cargo test typescript`.

import type { Diagnostic, Location, Position, Range, TextDocumentIdentifier } from "vscode-languageclient";

/** The parameters and the result of each request. */
export interface Requests {
  "nyllvm/view": [ViewParams, ViewResult];
  "nyllvm/mir": [MirParams, Mir];
  "nyllvm/counterparts": [CounterpartsParams, Counterparts];
  "nyllvm/cfg": [CfgParams, Cfg];
  "nyllvm/functions": [FunctionsParams, Functions];
  "nyllvm/explain": [ExplainParams, Explanation];
  "nyllvm/run": [RunParams, RunResult];
  "nyllvm/diff": [DiffParams, DiffResult];
  "nyllvm/compare": [CompareParams, CompareResult];
  "nyllvm/reduce": [ReduceParams, Reduced];
}

export interface Notifications {
  "nyllvm/status": Status;
  "nyllvm/output": Output;
  "nyllvm/follow": FollowParams;
}

export type Block = { id: number, range: Range, instructions: Array<Instruction>, reachable: boolean, idom: number | null, count: number | null, };

export type Cfg = {
/**
 * The document that each `range` is in.
 */
uri: string, function: string, entry: number | null, blocks: Array<Block>, edges: Array<Edge>, faults: Array<Fault>, };

export type CfgParams = { textDocument: TextDocumentIdentifier, function: string, fold?: boolean, };

export type Change = "changed" | "added" | "removed";

export type ChangedFunction = { name: string, change: Change,
/**
 * Whether its two versions are proved to mean the same.
 */
proved: boolean, };

export type CompareParams = { textDocument: TextDocumentIdentifier, source?: string, maxSteps?: number, };

export type CompareResult = {
/**
 * The document that `diagnostic` is in.
 */
uri: string, verdict: Verdict, message: string, diagnostic: Diagnostic | null, function: string | null, };

export type Compile = { state: CompileState,
/**
 * Why it failed.
 */
message: string | null,
/**
 * The setting to change, if there is no compiler.
 */
setting: string | null,
/**
 * The file or the view that holds the MIR, when it is done.
 */
mir: string | null,
/**
 * Null until the proofs have ended.
 */
verdicts: Verdicts | null, };

export type CompileState = "off" | "running" | "failed" | "done";

export type Counterparts = { function: string | null, statement: Location | null,
/**
 * Those of the statement, in the MIR.
 */
instructions: Range[], };

export type CounterpartsParams = { textDocument: TextDocumentIdentifier,
/**
 * The document that `position` is in: the source, a file that it imports, or its MIR.
 */
uri: string, position: Position, };

export type DiffParams = { textDocument: TextDocumentIdentifier,
/**
 * The older side. Without it, that is the document's previous version.
 */
against?: string, function?: string, };

export type DiffResult = {
/**
 * As the command line prints it.
 */
text: string, functions: Array<ChangedFunction>, };

export type Edge = { from: number, to: number, label: "then" | "else" | null, back: boolean, phiInputs: Array<PhiInput>, count: number | null, };

export type EdgeId = { from: number, to: number, };

/**
 * The result of the command `nyllvm.emitObject`.
 */
export type EmitResult = { path: string, bytes: number,
/**
 * How many faults lenient mode repaired, if any.
 */
repairs?: number,
/**
 * How many values the repairs made up, if any.
 */
zeros?: number, };

export type ExplainParams = { code: string, };

export type Explanation = { markdown: string, };

export type Fault = { code: string, severity: "error" | "warning", message: string, block: number | null, range: Range, path: Array<number>,
/**
 * The edge on which a comparison found the wrong value to be taken.
 */
edge: EdgeId | null, };

/**
 * A fault's token, and a line of the view that tells of it.
 */
export type FaultMapping = { source: Range, target: Range, };

export type FollowParams = { uris: string[], };

export type Format = "json" | "dump" | "source";

export type FunctionInfo = { name: string, range: Range, errors: number,
/**
 * Where the source declares it, if the request was about a source.
 */
declaration: Range | null, };

export type Functions = {
/**
 * The document that each `range` is in.
 */
uri: string, functions: Array<FunctionInfo>, };

export type FunctionsParams = { textDocument: TextDocumentIdentifier, };

export type Instruction = { text: string, range: Range, };

export type Level = "function" | "block" | "instruction";

export type Mapping = { source: Range, target: Range, kind: Level, function: string, block: number | null, };

export type Mir = { text: string, format: Format, };

export type MirParams = { textDocument: TextDocumentIdentifier, };

export type Mode = "strict" | "lenient";

export type ModeSource = "flag" | "setting" | "project" | "default";

export type Output = { token: string, stream: Stream, text: string,
/**
 * The stream has passed its limit, and no more of it follows.
 */
cut: boolean, };

export type PhiInput = { dst: number, value: number | null,
/**
 * How the value reads, if the graph is folded: its source, or a constant.
 */
text?: string, status: PhiStatus, };

export type PhiStatus = "ok" | "missing" | "unavailable" | "stale" | "duplicate";

/**
 * The `nyllvm.toml` that applies to a file, and the mode that it alone would give.
 */
export type Project = { uri: string, mode: Mode, };

export type ReduceParams = { textDocument: TextDocumentIdentifier, function?: string,
/**
 * That of the finding to reduce.
 */
code?: string, workDoneToken?: string, };

export type Reduced = { text: string, };

/**
 * The `data` of an error: what the user could do about it.
 */
export type Remedy = {
/**
 * The fault to look at.
 */
location?: Location,
/**
 * The setting to change, without its section.
 */
setting?: string,
/**
 * The request must name a `source`.
 */
needsSource?: boolean, };

export type RunParams = { textDocument: TextDocumentIdentifier, maxSteps?: number,
/**
 * Whether the program's files are really written. Otherwise only it sees what it writes.
 */
writeFiles?: boolean,
/**
 * A token for `nyllvm/output`, which is sent only if this is given.
 */
stream?: string,
/**
 * A miscompiled function of a source. It is run alone, on the arguments that show the fault.
 */
witness?: string, };

export type RunResult = { stdout: string, stderr: string,
/**
 * Null if a signal ended the process.
 */
exitCode: number | null, truncated: boolean, };

export type Status = { uri: string,
/**
 * Null for a file that is not open.
 */
version: number | null,
/**
 * Null for a file that has gone, or is no longer checked.
 */
format: Format | null, functions: number, errors: number, warnings: number,
/**
 * The findings that the baseline lists, which are not among the errors and warnings.
 */
known: number, recompiled: Array<string>, millis: number, mode: Mode, modeFrom: ModeSource, project: Project | null,
/**
 * The file has been rewritten, and the buffer still holds what it was before.
 */
outdated: boolean,
/**
 * Only a source has this.
 */
compile: Compile | null, };

export type Stream = "stdout" | "stderr";

export type Verdict = "same" | "different" | "unknown";

/**
 * How many of a source's functions have each verdict, those of the files that it imports included.
 */
export type Verdicts = { proved: number, miscompiled: number, notProved: number, };

export type ViewKind = "ir" | "optimized" | "asm" | "mir";

export type ViewParams = { textDocument: TextDocumentIdentifier, kind: ViewKind, function?: string,
/**
 * Whether the compact MIR is to be read through its copies and constants.
 */
fold?: boolean, };

export type ViewResult = {
/**
 * The document that each `source` is in.
 */
uri: string, text: string, map: Array<Mapping>, diagnostics: Diagnostic[], faults: Array<FaultMapping>, };
