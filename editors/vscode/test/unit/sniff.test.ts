import assert from "node:assert/strict";
import { it } from "node:test";
import { isDump } from "../../src/sniff";
import { DUMP, LLVM_MIR, RUSTC_MIR } from "../support/programs";

it("a dump is known among log lines, and as one pasted function", () => {
  const pasted = DUMP.slice(DUMP.indexOf("define"));
  const verbose = pasted.replace("{\n", "{\n  ; Blocks: 4\n\n").replaceAll("\n", "\r\n");
  for (const text of [DUMP, `[plugin] off\n---\n${DUMP}`, pasted, pasted.replace(/^/gm, "    "), verbose]) {
    assert.ok(isDump(text), text);
  }
});

it("LLVM's and rustc's MIR are no dumps", () => {
  assert.deepEqual([LLVM_MIR, RUSTC_MIR, ""].map(isDump), [false, false, false]);
});
