import type { FaultMapping, Mapping, Position, Range } from "../protocol";
import { compare, contains, equal, overlaps } from "../ranges";

export type Side = "source" | "target";

const DEPTH = { function: 0, block: 1, instruction: 2 };

/** The correspondence between a document and a view of it. */
export class SourceMap {
  /** Each block with its place in the document's order, so that neighbours differ in colour. */
  private readonly blocks: { mapping: Mapping; ordinal: number }[] = [];

  constructor(
    private readonly mappings: Mapping[],
    private readonly faults: FaultMapping[],
  ) {
    const blocks = mappings.filter(({ kind }) => kind === "block");
    blocks.sort((a, b) => compare(a.source.start, b.source.start));
    for (const mapping of blocks) {
      const previous = this.blocks.at(-1);
      // The optimiser may scatter one block over several places.
      const step = previous && equal(previous.mapping.source, mapping.source) ? 0 : 1;
      this.blocks.push({ mapping, ordinal: (previous?.ordinal ?? -1) + step });
    }
  }

  get isEmpty(): boolean {
    return this.mappings.length === 0;
  }

  /** Every mapping of the innermost instruction, block or function at a position. */
  at(side: Side, position: Position): Mapping[] {
    let innermost: Mapping | undefined;
    for (const mapping of this.mappings) {
      if (!contains(mapping[side], position)) continue;
      if (!innermost || DEPTH[mapping.kind] >= DEPTH[innermost.kind]) innermost = mapping;
    }
    if (!innermost) return [];
    const { kind, source } = innermost;
    return this.mappings.filter((mapping) => mapping.kind === kind && equal(mapping.source, source));
  }

  /** The instructions at these ranges of the document, or their blocks if the view shows none of them. */
  within(ranges: Range[]): Mapping[] {
    const found = this.mappings.filter(({ source }) => ranges.some(({ start }) => contains(source, start)));
    const ofKind = (wanted: Mapping["kind"]) => found.filter(({ kind }) => kind === wanted);
    return ofKind("instruction").length > 0 ? ofKind("instruction") : ofKind("block");
  }

  /** Where a place in the view comes from. A line that tells of a fault comes from that fault's token. */
  sourceOf(position: Position): Range | undefined {
    const isHere = ({ target }: FaultMapping) =>
      target.start.line <= position.line && position.line <= target.end.line;
    return (this.faults.find(isHere) ?? this.at("target", position)[0])?.source;
  }

  ofFunction(name: string): Range | undefined {
    return this.mappings.find((mapping) => mapping.kind === "function" && mapping.function === name)?.target;
  }

  blocksIn(side: Side, window: Range): { range: Range; ordinal: number }[] {
    return this.blocks
      .filter(({ mapping }) => overlaps(mapping[side], window))
      .map(({ mapping, ordinal }) => ({ range: mapping[side], ordinal }));
  }
}
