// The drawn graph, and the marks laid over it.

import type { Cfg, Fault, Position, Range } from "../src/protocol";
import { contains } from "../src/ranges";
import { draw, type Drawing } from "./draw";
import { arrange, type Layout, outline, type Rect } from "./layout";
import { picture } from "./picture";
import { Viewport } from "./viewport";

export class Scene {
  readonly viewport: Viewport;
  private drawing: Drawing = { boxes: new Map(), arrows: [] };
  private arranged: { key: string; layout: Layout } | undefined;
  private current: number | undefined;
  /** The block that the graph opened at. */
  private start: number | null = null;

  constructor(
    canvas: Element,
    private readonly root: Element,
    private readonly jump: (range: Range) => void,
  ) {
    this.viewport = new Viewport(canvas, root);
    new ResizeObserver(() => this.resize()).observe(canvas);
  }

  /** Keeps the user's place, however the blocks move. */
  show(cfg: Cfg, dominators: boolean): void {
    const shown = picture(cfg, dominators);
    const sizes = outline(shown, textMeasurer(this.root));
    const key = JSON.stringify(sizes);
    const [before, anchor] = [this.arranged, this.anchor()];
    const focused = [...this.drawing.boxes].find(([, { element }]) => element.matches(":focus"))?.[0];
    if (this.arranged?.key !== key) this.arranged = { key, layout: arrange(sizes) };
    this.drawing = draw(shown, this.arranged.layout, {
      jump: this.jump,
      goTo: (block) => this.goTo(block),
      reveal: (block) => this.reveal(block),
    });
    const parts = [...this.drawing.arrows, ...this.drawing.boxes.values()];
    this.root.replaceChildren(...parts.map(({ element }) => element));
    this.select(this.current);
    if (document.hasFocus()) this.drawing.boxes.get(focused ?? NaN)?.element.focus({ preventScroll: true });

    if (!before || before === this.arranged || !anchor) return;
    const moved = this.drawing.boxes.get(anchor.box.block.id);
    if (!moved || this.viewport.shows(before.layout.bounds)) this.lookAt(anchor.box.block.id);
    else this.viewport.keep(anchor.rect, moved.rect);
  }

  clear(): void {
    this.drawing = { boxes: new Map(), arrows: [] };
    this.root.replaceChildren();
  }

  /** The first view of a graph: at the cursor if that is in a block, else at `fallback`. */
  open(cursor: Position | undefined, fallback: number | null): void {
    this.select(cursor && this.blockAt(cursor));
    this.viewport.measure();
    this.lookAt((this.start = this.current ?? fallback));
  }

  fit(): void {
    if (this.arranged) this.viewport.fit(this.arranged.layout.bounds);
  }

  /** Says whether there is such a block. */
  goTo(block: number): boolean {
    const rect = this.drawing.boxes.get(block)?.rect;
    if (!rect) return false;
    this.select(block);
    this.viewport.goTo(rect);
    return true;
  }

  followCursor(position: Position): void {
    const block = this.blockAt(position);
    if (block !== this.current) this.reveal(block);
  }

  /** The block that the debugger has stopped in. */
  markRunning(block: number | null): void {
    for (const [id, { element }] of this.drawing.boxes) element.classList.toggle("running", id === block);
    if (block !== null) this.reveal(block);
  }

  /** Draws the path by which control reaches a fault without passing the definition, or the edge to blame. */
  trace(fault: Fault | undefined): void {
    const path = fault?.edge ? [fault.edge.from, fault.edge.to] : (fault?.path ?? []);
    const steps = new Set(path.slice(1).map((to, index) => `${path[index] ?? ""}-${to}`));
    for (const { arrow, element } of this.drawing.arrows) {
      element.classList.toggle("on-path", !!arrow.edge && steps.has(`${arrow.from}-${arrow.to}`));
    }
    // Many edges may run close together, and the red ones must lie on top.
    this.root.querySelector(".block")?.before(...this.root.querySelectorAll(".edge:is(.faulty, .on-path)"));
  }

  /** Run and Problems open a panel over the graph's lower part. What the user was looking at stays in sight. */
  private resize(): void {
    const [anchor, bounds] = [this.anchor(), this.arranged?.layout.bounds];
    const wasWhole = bounds && this.viewport.shows(bounds);
    this.viewport.measure();
    if (!wasWhole) {
      if (anchor) this.viewport.reveal(anchor.rect);
    } else if (this.viewport.canShowWhole(bounds) || !this.viewport.shows(bounds)) {
      this.lookAt(this.current ?? this.start);
    }
  }

  private blockAt(position: Position): number | undefined {
    return [...this.drawing.boxes.values()].find(({ box }) => contains(box.block.range, position))?.box.block
      .id;
  }

  private reveal(block: number | undefined): void {
    this.select(block);
    const rect = this.drawing.boxes.get(block ?? NaN)?.rect;
    if (rect) this.viewport.reveal(rect);
  }

  private lookAt(block: number | null): void {
    const bounds = this.arranged?.layout.bounds;
    if (bounds) this.viewport.open(bounds, this.drawing.boxes.get(block ?? NaN)?.rect ?? bounds);
  }

  /** The block that the user is looking at: the current one if it is in sight, else the most central. */
  private anchor() {
    const current = this.drawing.boxes.get(this.current ?? NaN);
    if (current && this.viewport.shows(current.rect)) return current;
    const offCentre = ({ rect }: { rect: Rect }) => this.viewport.distanceTo(rect);
    return [...this.drawing.boxes.values()].sort((a, b) => offCentre(a) - offCentre(b))[0];
  }

  private select(block: number | undefined): void {
    this.current = block;
    for (const [id, { element }] of this.drawing.boxes) element.classList.toggle("current", id === block);
    for (const { arrow, element } of this.drawing.arrows) {
      element.classList.toggle("current", arrow.from === block || arrow.to === block);
    }
  }
}

function textMeasurer(element: Element): (text: string) => number {
  const context = document.createElement("canvas").getContext("2d");
  if (!context) throw new Error("cannot measure text");
  const { fontSize, fontFamily } = getComputedStyle(element);
  context.font = `${fontSize} ${fontFamily}`;
  return (text) => context.measureText(text).width;
}
