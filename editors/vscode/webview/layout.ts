// Gives each box and arrow its place, with dagre's layered layout.

import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from "@dagrejs/dagre";
import { tooLong } from "./long-edges";
import type { Line, Picture } from "./picture";

export const LINE_HEIGHT = 16;
export const HEADING_HEIGHT = 22;
export const PADDING = 8;
const SMALLEST_BOX = 130;
const DETOUR_MARGIN = 160;

export interface Size {
  width: number;
  height: number;
}

export type Rect = Point & Size;

export interface Route {
  points: Point[];
  label: Rect;
}

/** In the order of the picture's boxes and arrows. */
export interface Layout {
  bounds: Rect;
  boxes: Rect[];
  arrows: Route[];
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
  for (const { id, width, height } of boxes) graph.setNode(`bb${id}`, { width, height });
  const links = arrows.map(({ from, to, back, width, height }) => {
    const edge: EdgeLabel = { width, height, labelpos: "c" };
    // Turning back edges round ourselves keeps each loop's header above its body.
    return { from, to, back, edge, upper: back ? to : from, lower: back ? from : to };
  });
  const detours = tooLong(links);
  links.forEach((link, index) => {
    if (!detours.has(link)) graph.setEdge(`bb${link.upper}`, `bb${link.lower}`, link.edge, String(index));
  });
  layout(graph);

  const rectOf = (id: number) => aroundCentre(graph.node(`bb${id}`));
  const { width = 0, height = 0 } = extent;
  return {
    bounds: { x: 0, y: 0, width: detours.size > 0 ? width + DETOUR_MARGIN : width, height },
    boxes: boxes.map(({ id }) => rectOf(id)),
    arrows: links.map((link) => {
      const { from, to, back, edge } = link;
      if (detours.has(link)) return detour(rectOf(from), rectOf(to), width + DETOUR_MARGIN, edge);
      return { points: (back ? edge.points?.toReversed() : edge.points) ?? [], label: aroundCentre(edge) };
    }),
  };
}

/** A route out to the right of the graph, along the vertical `lane`, and back in. */
function detour(from: Rect, to: Rect, lane: number, label: Partial<Size>): Route {
  const rightSide = ({ x, y, width, height }: Rect) => ({ x: x + width, y: y + height / 2 });
  const [start, end] = [rightSide(from), rightSide(to)];
  // Each corner is given twice, so that the smoothed curve keeps to it.
  const corners = [start, start, end, end].map(({ y }) => ({ x: lane, y }));
  return {
    points: [start, ...corners, end],
    label: aroundCentre({ ...label, x: lane - DETOUR_MARGIN / 2, y: start.y }),
  };
}

function aroundCentre({ x = 0, y = 0, width = 0, height = 0 }: Partial<Rect>): Rect {
  return { x: x - width / 2, y: y - height / 2, width, height };
}
