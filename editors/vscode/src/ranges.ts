// Comparisons on the protocol's plain ranges: a view may hold 100,000, too many to convert.

import type { Position, Range } from "./protocol";

export function compare(a: Position, b: Position): number {
  return a.line - b.line || a.character - b.character;
}

export function contains(range: Range, position: Position): boolean {
  return compare(range.start, position) <= 0 && compare(position, range.end) <= 0;
}

export function overlaps(a: Range, b: Range): boolean {
  return compare(a.start, b.end) <= 0 && compare(b.start, a.end) <= 0;
}

export function equal(a: Range, b: Range): boolean {
  return compare(a.start, b.start) === 0 && compare(a.end, b.end) === 0;
}

/** Moves a cursor from the indentation, or from past a trailing comma, onto the line's content. */
export function ontoContent(position: Position, lineText: string): Position {
  const first = lineText.length - lineText.trimStart().length;
  const trimmed = lineText.trimEnd();
  const last = trimmed.length - (trimmed.endsWith(",") ? 1 : 0);
  return { line: position.line, character: Math.max(first, Math.min(position.character, last)) };
}
