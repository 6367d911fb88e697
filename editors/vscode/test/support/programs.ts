// The MIR that the tests and the screenshots open.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import * as path from "node:path";

function fixture(name: string): string {
  return readFileSync(path.join(__dirname, "../fixtures", name), "utf8");
}

/** Prints the 111 Collatz steps from 27, and returns 27. */
export const COLLATZ = fixture("collatz.mir.json");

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

/** The same from 7, which takes 16 steps. */
export const FROM_SEVEN = edited(COLLATZ, '"value": 27', '"value": 7');

/** The last of a long PHI's inputs gives bb4 a second value. */
export const CONFLICTING_PHI = edited(COLLATZ, "[[10, 3], [11, 4]]", "[[10, 3], [11, 4], [10, 3], [4, 4]]");

/** Prints, and then never ends. */
export const ENDLESS = JSON.stringify({
  functions: [
    {
      name: "main",
      blocks: [
        {
          id: 0,
          instructions: [
            { op: "const", dst: 0, value: "so far so good" },
            { op: "print", value: 0 },
            { op: "jump", target: 1 },
          ],
        },
        { id: 1, instructions: [{ op: "jump", target: 1 }] },
      ],
    },
  ],
});

/** Writes `w` to the file `written`. */
export const WRITER = `define void @main() {
bb0:
  %0 = new FileBox()
  %1 = const "written"
  %2 = const "w"
  call_method FileBox.open(%1, %2) [recv: %0] [Known]
  call_method FileBox.write(%2) [recv: %0] [Known]
  call_method FileBox.close() [recv: %0] [Known]
  ret void
}
`;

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

/** Counts to 5 and returns that. */
export const SOURCE = fixture("last.hako");

/** The same as the compiler's text dump. */
export const DUMP = fixture("last.mir");

/** bb3 returns a value of the loop's body. */
export const FAULTY_DUMP = edited(DUMP, "ret %2", "ret %5");

const ofRepository = (name: string) => fixture(`../../../../fixtures/sources/${name}`);

/** A loop that adds up the odd numbers, with its syntax tree and its dump. */
export const LAST_ODD = {
  source: ofRepository("last-odd.hako"),
  tree: ofRepository("last-odd.ast.json"),
  dump: ofRepository("last-odd.mir"),
};

/** Valid SSA that loses the update of `last` on the edge from bb3 to bb1. */
export const BADLY_WIRED = edited(LAST_ODD.dump, "[%8, bb3]", "[%3, bb3]");

const [app, lib] = [ofRepository("using/app.hako"), ofRepository("using/lib.hako")];

/** A program whose library loses an update before a `break`, with a compiler that reads both files. */
export const USING = {
  app,
  lib,
  files: {
    "app.hako": app,
    "lib.hako": lib,
    "hako.toml": ofRepository("using/hako.toml"),
    "tools/hakorune": ofRepository("stand-in"),
  },
};

/** A compiler whose fault does not hang on a comment, and so outlasts a reduction. A file `slow` beside it holds it up. */
export const MULTIPLYING_WRONGLY = edited(
  ofRepository("two-faults"),
  'exec "$NYLLVM_LSP"',
  '[ ! -e "$(dirname "$0")/slow" ] || sleep 1\nexec "$NYLLVM_SERVER"',
);

export const LLVM_MIR =
  "--- |\n  define i32 @f() {\n  bb0:\n    ret i32 0\n  }\n...\n---\nname: f\nbody: |\n  bb.0:\n    RET 0\n";
export const RUSTC_MIR =
  "fn f() -> i32 {\n    let mut _0: i32;\n\n    bb0: {\n        _0 = const 0_i32;\n        return;\n    }\n}\n";
