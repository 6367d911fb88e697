// The MIR that the tests and the screenshots open.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import * as path from "node:path";

/** Prints the 111 Collatz steps from 27, and returns 27. */
export const COLLATZ = readFileSync(path.join(__dirname, "../fixtures/collatz.mir.json"), "utf8");

export function edited(text: string, from: string, to: string): string {
  assert.ok(text.includes(from), from);
  return text.replace(from, to);
}

/** The line, counted from 1, on which `needle` first occurs. */
export function lineOf(text: string, needle: string): number {
  assert.ok(text.includes(needle), needle);
  return text.slice(0, text.indexOf(needle)).split("\n").length;
}

/** bb5 uses v9, which only the odd arm defines. */
export const NOT_DOMINATED = edited(COLLATZ, '"lhs": 5, "rhs": 2', '"lhs": 5, "rhs": 9');

/** The PHI of bb5 names bb2, which is not its predecessor, in place of bb4. */
export const STALE_PHI = edited(COLLATZ, "[[10, 3], [11, 4]]", "[[10, 3], [4, 2]]");

export const ENDLESS = JSON.stringify({
  functions: [{ name: "main", blocks: [{ id: 0, instructions: [{ op: "jump", target: 0 }] }] }],
});

/** One function of `count` blocks, in which each may skip the next, on one line. */
export function ladder(count: number): string {
  const blocks = Array.from({ length: count }, (_, id) => ({
    id,
    instructions: [
      id < count - 2 ? { op: "branch", cond: 0, then: id + 1, else: id + 2 } : { op: "ret", value: 0 },
    ],
  }));
  return JSON.stringify({ functions: [{ name: "ladder", params: [0], blocks }] });
}
