// What the extension and the graph's webview say to each other.

import type { Cfg, Position, Range } from "../protocol";

export type ToWebview =
  | { type: "graph"; cfg: Cfg; address: GraphAddress; cursor: Position | undefined }
  | { type: "compiling" }
  | { type: "unavailable"; reason: string }
  | { type: "cursor"; position: Position }
  | { type: "running"; block: number | null };

export type FromWebview =
  { type: "ready" } | { type: "jump"; range: Range } | { type: "pickFunction" } | { type: "toggleFold" };

/** The webview keeps this as its state, so that the graph comes back after a reload. */
export interface GraphAddress {
  source: string;
  function: string;
  fold?: boolean;
}
