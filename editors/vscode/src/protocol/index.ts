// The server's protocol extensions, and the standard parts that go with them.

export type { Position, Range } from "vscode-languageclient";
export type * from "./generated";
