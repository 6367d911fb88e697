// What to draw, without geometry: the server's graph as boxes and arrows.

import type { Block, Cfg, Edge, Fault, PhiInput, Range } from "../src/protocol";
import { overlaps } from "../src/ranges";

/** A long block or PHI list is cut, since one huge box would make the rest unreadable. */
const MAX_INSTRUCTIONS = 14;
const MAX_PHI_INPUTS = 4;
const MAX_COLUMNS = 44;
const IDS = /\b(?:v|bb)\d+\b/g;

export type Severity = Fault["severity"];

export interface Line {
  text: string;
  tooltip: string;
  severity?: Severity;
  range?: Range;
  /** The line is a remark, not MIR. */
  remark?: boolean;
}

export interface Box {
  block: Block;
  lines: Line[];
  faults: Fault[];
}

export interface Arrow {
  from: number;
  to: number;
  lines: Line[];
  /** Absent in the dominator tree. */
  edge?: Edge;
}

export interface Picture {
  entry: number | null;
  boxes: Box[];
  arrows: Arrow[];
}

export function worst(faults: Fault[]): Severity | undefined {
  return faults.some(({ severity }) => severity === "error") ? "error" : faults[0]?.severity;
}

export function describe({ code, message }: Fault): string {
  return `${code}: ${message}`;
}

export function times(count: number): string {
  return `${count.toLocaleString("en")}×`;
}

export function picture(cfg: Cfg, dominators: boolean): Picture {
  const faultsIn = new Map<number | null, Fault[]>(cfg.blocks.map(({ id }) => [id, []]));
  for (const fault of cfg.faults) faultsIn.get(fault.block)?.push(fault);
  // Of two blocks with one id, jumps reach the first.
  const blocks = new Map<number, Block>();
  for (const block of cfg.blocks) if (!blocks.has(block.id)) blocks.set(block.id, block);

  const boxes = [...blocks.values()].map((block) => {
    // The tree is about shape, and names alone let much more of it fit.
    return box(dominators ? { ...block, instructions: [] } : block, faultsIn.get(block.id) ?? []);
  });
  const arrows = dominators
    ? boxes.flatMap(({ block: { id, idom } }) =>
        idom === null || idom === id ? [] : { from: idom, to: id, lines: [] },
      )
    : cfg.edges.map((edge) => ({ from: edge.from, to: edge.to, lines: edgeLines(edge), edge }));
  return {
    entry: cfg.entry,
    boxes,
    arrows: arrows.filter(({ from, to }) => blocks.has(from) && blocks.has(to)),
  };
}

function box(block: Block, faults: Fault[]): Box {
  const lines = block.instructions.flatMap(({ text, range }): Line[] => {
    const own = faults.filter((fault) => overlaps(fault.range, range));
    const line = { tooltip: [text, ...own.map(describe)].join("\n"), range };
    if (own.length === 0) return [{ ...line, text: shortened(text) }];
    // A fault may lie anywhere in a long instruction, so that is wrapped and the rows in question marked.
    const named = new Set(own.flatMap(({ message }) => message.match(IDS) ?? []));
    return wrapped(text).map((row, index) => {
      const isFaulty = index === 0 || row.match(IDS)?.some((id) => named.has(id));
      return { ...line, text: shortened(row), severity: isFaulty ? worst(own) : undefined };
    });
  });
  return { block, faults, lines: abridge(lines, MAX_INSTRUCTIONS) };
}

function shortened(text: string): string {
  const characters = Array.from(text);
  return characters.length > MAX_COLUMNS ? `${characters.slice(0, MAX_COLUMNS - 1).join("")}…` : text;
}

/** Breaks between operands, but not inside a PHI's `[value, block]`. */
function wrapped(text: string): string[] {
  const [first = "", ...operands] = text.split(/(?<=,) (?!bb\d+\])/);
  const rows = [];
  let row = first;
  for (const operand of operands) {
    if (row.length + operand.length < MAX_COLUMNS) {
      row += ` ${operand}`;
    } else {
      rows.push(row);
      row = `    ${operand}`;
    }
  }
  return [...rows, row];
}

function edgeLines({ label, back, count, phiInputs }: Edge): Line[] {
  const text = [label, back && "back", count && times(count)].filter(Boolean).join(" ");
  const heading = text ? [{ text, tooltip: "", remark: true }] : [];
  return [...heading, ...abridge(phiInputs.map(phiLine), MAX_PHI_INPUTS)];
}

function phiLine({ dst, value, text: folded, status }: PhiInput): Line {
  const input = [folded ?? (value !== null && `v${value}`), status !== "ok" && status];
  const text = `v${dst} ← ${input.filter(Boolean).join(" ")}`;
  return { text, tooltip: text, severity: status === "ok" ? undefined : "error" };
}

/** Keeps the first lines, the last, and every faulty one. Each gap becomes a line that counts it. */
function abridge(lines: Line[], most: number): Line[] {
  if (lines.length <= most) return lines;
  const kept: Line[] = [];
  let gap: Line[] = [];
  for (const [index, line] of lines.entries()) {
    if (index >= most - 2 && index < lines.length - 1 && !line.severity) {
      gap.push(line);
      continue;
    }
    const tooltip = gap
      .slice(0, 50)
      .map(({ text }) => text)
      .join("\n");
    if (gap.length > 1)
      kept.push({ text: `… ${gap.length} more`, tooltip, range: gap[0]?.range, remark: true });
    else kept.push(...gap);
    kept.push(line);
    gap = [];
  }
  return kept;
}
