import assert from "node:assert/strict";
import { describe, it } from "node:test";
import type { Mapping } from "../../src/protocol";
import { ontoContent } from "../../src/ranges";
import { SourceMap } from "../../src/views/source-map";

const lines = (first: number, last = first) => ({
  start: { line: first, character: 0 },
  end: { line: last, character: 9 },
});
const at = (line: number) => ({ line, character: 4 });

describe("a source map", () => {
  const place = { function: "main", block: null };
  const whole: Mapping = { ...place, kind: "function", source: lines(0, 9), target: lines(0, 19) };
  const second: Mapping = { ...place, kind: "block", source: lines(5, 8), target: lines(1, 4) };
  const first: Mapping = { ...place, kind: "block", source: lines(1, 4), target: lines(5, 9) };
  const scattered: Mapping = { ...first, target: lines(12, 14) };
  const instruction: Mapping = { ...place, kind: "instruction", source: lines(2), target: lines(6, 7) };
  const map = new SourceMap(
    [instruction, whole, second, first, scattered],
    [{ source: lines(3), target: lines(8) }],
  );

  it("finds the innermost mapping from either side", () => {
    assert.deepEqual(map.at("source", at(2)), [instruction]);
    assert.deepEqual(map.at("target", at(7)), [instruction]);
    assert.deepEqual(map.at("source", at(0)), [whole]);
    assert.deepEqual(map.at("source", at(10)), []);
  });

  it("finds all parts of a scattered block, and gives them one colour", () => {
    assert.deepEqual(map.at("target", at(13)), [first, scattered]);
    assert.deepEqual(
      map.blocksIn("target", lines(0, 19)).map(({ ordinal }) => ordinal),
      [0, 0, 1],
    );
  });

  it("leads from a line that tells of a fault to the fault, and from any other to its origin", () => {
    assert.deepEqual(map.sourceOf(at(8)), lines(3));
    assert.deepEqual(map.sourceOf(at(9)), first.source);
  });

  it("counts the indentation and the comma as part of the line's instruction", () => {
    assert.equal(ontoContent({ line: 0, character: 0 }, "  {},").character, 2);
    assert.equal(ontoContent({ line: 0, character: 5 }, "  {},").character, 4);
  });
});
