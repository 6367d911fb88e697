// The picture as SVG. Text from the file only ever goes into `textContent`.

import type { Point } from "@dagrejs/dagre";
import { curveBasis, line as curve } from "d3-shape";
import type { Range } from "../src/protocol";
import { HEADING_HEIGHT, type Layout, LINE_HEIGHT, PADDING, type Rect } from "./layout";
import { type Arrow, type Box, describe, type Line, type Picture, times, worst } from "./picture";

const TOKEN =
  /("(?:[^"\\]|\\.)*"?)|\b(bb\d+)\b|\b(v\d+)\b|\b(phi|jump|branch|ret|call|extern|new|select|while)\b|(-?\b\d[\d.]*|\b(?:true|false|null)\b)/g;
const TOKEN_CLASSES = ["string", "label", "value", "keyword", "constant"];

const smooth = curve<Point>(
  ({ x }) => x,
  ({ y }) => y,
).curve(curveBasis);

export interface Actions {
  jump: (range: Range) => void;
  goTo: (block: number) => void;
  reveal: (block: number) => void;
}

export interface Drawing {
  boxes: Map<number, { box: Box; rect: Rect; element: SVGElement }>;
  arrows: { arrow: Arrow; element: SVGElement }[];
}

type Attributes = Record<string, string | number>;

function svg(tag: string, attributes: Attributes, ...children: (Node | string)[]): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

function classes(...names: (string | false | undefined)[]): string {
  return names.filter(Boolean).join(" ");
}

export function draw(picture: Picture, layout: Layout, actions: Actions): Drawing {
  const drawing: Drawing = { boxes: new Map(), arrows: [] };
  picture.arrows.forEach((arrow, index) => {
    const route = layout.arrows[index];
    if (route) drawing.arrows.push({ arrow, element: drawArrow(arrow, route.points, route.label, actions) });
  });
  picture.boxes.forEach((box, index) => {
    const rect = layout.boxes[index];
    const isEntry = box.block.id === picture.entry;
    if (rect) drawing.boxes.set(box.block.id, { box, rect, element: drawBox(box, rect, isEntry, actions) });
  });
  return drawing;
}

function drawBox(
  { block, lines, faults }: Box,
  rect: Rect,
  isEntry: boolean,
  { jump, goTo, reveal }: Actions,
): SVGElement {
  const { x, y, width, height } = rect;
  const name = `bb${block.id}`;
  const note = [
    isEntry && "entry",
    !block.reachable && "unreachable",
    block.count !== null && times(block.count),
  ];
  const element = svg(
    "g",
    {
      class: classes(
        "block",
        worst(faults),
        (!block.reachable || block.count === 0) && "idle",
        !!block.count && "taken",
      ),
      transform: `translate(${x} ${y})`,
      "data-block": block.id,
      role: "button",
      tabindex: 0,
      "aria-label": name,
    },
    svg("title", {}, [name, ...faults.map(describe)].join("\n")),
    svg("rect", { class: "body", width, height, rx: 4 }),
    svg("rect", { class: "heading", width, height: HEADING_HEIGHT, rx: 4 }),
    svg("text", { class: "name", x: PADDING, y: 15 }, name),
    svg("text", { class: "note", x: width - PADDING, y: 15 }, note.filter(Boolean).join(" ")),
    svg("text", { class: "distant", x: width / 2, y: height / 2, "font-size": Math.min(34, height) }, name),
  );
  lines.forEach((line, index) => {
    const text = drawLine(line, PADDING, HEADING_HEIGHT + PADDING / 2 + index * LINE_HEIGHT);
    text.addEventListener("click", (event) => {
      event.stopPropagation();
      jump(line.range ?? block.range);
    });
    element.append(text);
  });
  element.addEventListener("click", () => jump(block.range));
  element.addEventListener("dblclick", () => goTo(block.id));
  element.addEventListener("keyup", ({ key }) => {
    if (key === "Tab") reveal(block.id);
  });
  element.addEventListener("keydown", ({ key }) => {
    if (key === "Enter") jump(block.range);
  });
  return element;
}

function drawArrow(
  { from, to, lines, edge }: Arrow,
  points: Point[],
  label: Rect,
  { goTo }: Actions,
): SVGElement {
  const d = smooth(points) ?? "";
  const element = svg(
    "g",
    {
      class: classes(
        "edge",
        !edge && "dominates",
        edge?.back && "back",
        edge?.phiInputs.some(({ status }) => status !== "ok") && "faulty",
        edge?.count === 0 && "idle",
        !!edge?.count && "taken",
      ),
      "data-edge": `${from}-${to}`,
    },
    svg("title", {}, edge ? `bb${from} → bb${to}` : `bb${from} dominates bb${to}`),
    svg("path", { class: "reach", d }),
    svg("path", { class: "stroke", d }),
    arrowhead(points),
  );
  if (lines.length > 0) element.append(svg("rect", { class: "plate", rx: 3, ...label }));
  lines.forEach((line, index) =>
    element.append(drawLine(line, label.x + label.width / 2, label.y + index * LINE_HEIGHT)),
  );
  element.addEventListener("click", ({ shiftKey }) => goTo(shiftKey ? from : to));
  return element;
}

/** Drawn, not a marker, so that it takes its edge's colour from the style sheet. */
function arrowhead(points: Point[]): SVGElement {
  const [before = { x: 0, y: 0 }, tip = before] = points.slice(-2);
  const degrees = (Math.atan2(tip.y - before.y, tip.x - before.x) * 180) / Math.PI;
  return svg("path", {
    class: "head",
    d: "M0 0L-9 4V-4Z",
    transform: `translate(${tip.x} ${tip.y}) rotate(${degrees})`,
  });
}

function drawLine({ text, tooltip, severity, remark }: Line, x: number, top: number): SVGElement {
  const element = svg("text", { class: classes("line", severity, remark && "remark"), x, y: top + 12 });
  element.append(...(severity || remark ? [text] : coloured(text)));
  if (tooltip) element.append(svg("title", {}, tooltip));
  return element;
}

function coloured(text: string): (SVGElement | string)[] {
  const parts: (SVGElement | string)[] = [];
  let end = 0;
  for (const match of text.matchAll(TOKEN)) {
    const kind = TOKEN_CLASSES[match.indexOf(match[0], 1) - 1] ?? "";
    parts.push(text.slice(end, match.index), svg("tspan", { class: kind }, match[0]));
    end = match.index + match[0].length;
  }
  return [...parts, text.slice(end)];
}
