// Gives each box and arrow its place, with dagre's layered layout.

import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from "@dagrejs/dagre";
import type { Line, Picture } from "./picture";

export const LINE_HEIGHT = 16;
export const HEADING_HEIGHT = 22;
export const PADDING = 8;
const SMALLEST_BOX = 130;

export interface Size {
  width: number;
  height: number;
}

export type Rect = Point & Size;

/** In the order of the picture's boxes and arrows. */
export interface Layout {
  bounds: Rect;
  boxes: Rect[];
  arrows: { points: Point[]; label: Rect }[];
}

/** All that a layout depends on, so that an edit which changes none of it can reuse the last. */
export interface Outline {
  boxes: ({ id: number } & Size)[];
  arrows: ({ from: number; to: number; back: boolean } & Size)[];
}

export function outline({ entry, boxes, arrows }: Picture, measure: (text: string) => number): Outline {
  const widest = (lines: Line[]) =>
    Math.ceil(lines.reduce((most, { text }) => Math.max(most, measure(text)), 0));
  return {
    boxes: boxes.map(({ block, lines }) => ({
      id: block.id,
      width: Math.max(block.id === entry ? SMALLEST_BOX + 30 : SMALLEST_BOX, widest(lines) + 2 * PADDING),
      height: HEADING_HEIGHT + (lines.length > 0 ? lines.length * LINE_HEIGHT + PADDING : 0),
    })),
    arrows: arrows.map(({ from, to, lines, edge }) => ({
      from,
      to,
      back: edge?.back ?? false,
      width: lines.length > 0 ? widest(lines) + PADDING : 0,
      height: lines.length * LINE_HEIGHT,
    })),
  };
}

export function arrange({ boxes, arrows }: Outline): Layout {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ multigraph: true });
  const extent: GraphLabel = { nodesep: 28, edgesep: 14, ranksep: 40, marginx: 16, marginy: 16 };
  graph.setGraph(extent);
  const nodes = boxes.map(({ id, width, height }) => {
    const node: NodeLabel = { width, height };
    graph.setNode(`bb${id}`, node);
    return node;
  });
  const edges = arrows.map(({ from, to, back, width, height }, index) => {
    const edge: EdgeLabel = { width, height, labelpos: "c" };
    // Turning back edges round ourselves keeps each loop's header above its body.
    graph.setEdge(`bb${back ? to : from}`, `bb${back ? from : to}`, edge, String(index));
    return { edge, back };
  });
  layout(graph);
  return {
    bounds: { x: 0, y: 0, width: extent.width ?? 0, height: extent.height ?? 0 },
    boxes: nodes.map(aroundCentre),
    arrows: edges.map(({ edge, back }) => ({
      points: (back ? edge.points?.toReversed() : edge.points) ?? [],
      label: aroundCentre(edge),
    })),
  };
}

function aroundCentre({ x = 0, y = 0, width = 0, height = 0 }: Partial<Rect>): Rect {
  return { x: x - width / 2, y: y - height / 2, width, height };
}
