import assert from "node:assert/strict";
import { describe, it } from "node:test";
import type { Block, Cfg, Edge, Fault } from "../../src/protocol";
import { arrange, outline } from "../../webview/layout";
import { picture } from "../../webview/picture";

const onLine = (line: number) => ({ start: { line, character: 0 }, end: { line, character: 9 } });

function block(id: number, length = 1): Block {
  const instructions = Array.from({ length }, (_, line) => ({ text: `v${line} = 0`, range: onLine(line) }));
  return { id, range: onLine(0), instructions, reachable: true, idom: null, count: null };
}

function edge(from: number, to: number, back = false): Edge {
  return { from, to, back, label: null, phiInputs: [], count: null };
}

const cfg = (parts: Partial<Cfg>): Cfg => ({
  uri: "untitled:a",
  function: "main",
  entry: 0,
  blocks: [],
  edges: [],
  faults: [],
  ...parts,
});

const FAULT: Fault = {
  code: "undefined-value",
  severity: "error",
  message: "",
  block: 0,
  range: onLine(50),
  path: [],
  edge: null,
};

describe("the graph's picture", () => {
  it("cuts a long block, but keeps its fault and its terminator", () => {
    const { boxes } = picture(cfg({ blocks: [block(0, 100)], faults: [FAULT] }), false);
    assert.deepEqual(
      boxes[0]?.lines.slice(-4).map(({ text }) => text),
      ["… 38 more", "v50 = 0", "… 48 more", "v99 = 0"],
    );
  });

  it("wraps a faulty instruction, and keeps the rows that its fault names", () => {
    const inputs = Array.from({ length: 90 }, (_, id) => `[v${id}, bb${id}]`);
    const instructions = [{ text: `v99 = phi ${inputs.join(", ")}`, range: onLine(0) }];
    const fault = { ...FAULT, message: "bb70 is no predecessor", range: onLine(0) };
    const { boxes } = picture(cfg({ blocks: [{ ...block(0), instructions }], faults: [fault] }), false);
    assert.deepEqual(
      boxes[0]?.lines.filter(({ severity }) => severity).map(({ text }) => text.trim()),
      ["v99 = phi [v0, bb0], [v1, bb1], [v2, bb2],", "[v69, bb69], [v70, bb70], [v71, bb71],"],
    );
  });

  it("survives a repeated block and a jump to nowhere", () => {
    const { boxes, arrows } = picture(cfg({ blocks: [block(0), block(0)], edges: [edge(0, 7)] }), false);
    assert.deepEqual([boxes.length, arrows.length], [1, 0]);
  });

  it("puts a loop's header above its body, and routes parallel edges and self-loops", () => {
    const edges = [edge(2, 1, true), edge(2, 2, true), edge(1, 2), edge(0, 1), edge(0, 1)];
    const shown = picture(cfg({ blocks: [block(2), block(1), block(0)], edges }), false);
    const { boxes, arrows } = arrange(outline(shown, (text) => text.length * 7));
    const tops = boxes.map(({ y }) => y);
    assert.deepEqual(
      tops,
      [...new Set(tops)].sort((a, b) => b - a),
    );
    const upwards = arrows[0]?.points.map(({ y }) => y) ?? [];
    assert.deepEqual(
      upwards,
      upwards.toSorted((a, b) => b - a),
    );
    for (const { points } of arrows)
      assert.ok(points.length > 1 && points.every(({ x, y }) => Number.isFinite(x + y)));
  });

  it("routes the longest of many jumps to one exit round the graph", () => {
    const blocks = Array.from({ length: 400 }, (_, id) => block(id));
    const edges = blocks.slice(0, -1).flatMap(({ id }) => [edge(id, 399), edge(id, id + 1)]);
    const { boxes, arrows } = arrange(outline(picture(cfg({ blocks, edges }), false), () => 0));
    const right = Math.max(...boxes.map(({ x, width }) => x + width));
    const [longest, shortest] = arrows;
    assert.equal(longest?.points.length, 6);
    assert.ok(longest.points.some(({ x }) => x > right));
    assert.equal(shortest?.points.at(-1)?.y, boxes[1]?.y);
  });
});
