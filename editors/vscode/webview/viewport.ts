// Pan and zoom.

import { select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity, zoomTransform } from "d3-zoom";
import type { Rect } from "./layout";

/** Below this scale instructions cannot be read, so blocks show only their names. */
const DISTANT = 0.4;
const READABLE = 0.6;
const KEY_STEP = 80;
const ARROW_KEYS: Partial<Record<string, [number, number]>> = {
  ArrowLeft: [1, 0],
  ArrowRight: [-1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

export class Viewport {
  private readonly zoom = zoom<Element, unknown>()
    .scaleExtent([0.005, 3])
    .clickDistance(4)
    // The wheel scrolls, as in the editor beside it. With Ctrl, which a pinch also sets, it zooms.
    .filter((event: MouseEvent) => (event.type === "wheel" ? event.ctrlKey || event.metaKey : !event.button))
    .wheelDelta(({ deltaY }: WheelEvent) => Math.max(-0.4, Math.min(0.4, -deltaY * 0.01)));
  private readonly selection;
  private width = 0;
  private height = 0;

  constructor(
    private readonly canvas: Element,
    scene: Element,
  ) {
    this.zoom.on("zoom", ({ transform }: D3ZoomEvent<Element, unknown>) => {
      scene.setAttribute("transform", transform.toString());
      canvas.classList.toggle("far", transform.k < DISTANT);
    });
    this.selection = select(canvas).call(this.zoom).on("dblclick.zoom", null);
    this.selection.on("wheel.pan", ({ ctrlKey, metaKey, deltaX, deltaY }: WheelEvent) => {
      if (!ctrlKey && !metaKey) this.panBy(-deltaX, -deltaY);
    });
    this.selection.on("keydown", ({ key }: KeyboardEvent) => {
      const [x, y] = ARROW_KEYS[key] ?? [0, 0];
      this.panBy(x * KEY_STEP, y * KEY_STEP);
    });
  }

  /** Takes in the canvas's size. A hidden one has none, and keeps its last. */
  measure(): void {
    const { clientWidth, clientHeight } = this.canvas;
    if (clientWidth > 0 && clientHeight > 0) [this.width, this.height] = [clientWidth, clientHeight];
  }

  scaleBy(factor: number): void {
    this.zoom.scaleBy(this.selection, factor);
  }

  fit(bounds: Rect): void {
    this.centre(bounds, this.scaleToFit(bounds));
  }

  canShowWhole(bounds: Rect): boolean {
    return this.scaleToFit(bounds) >= READABLE;
  }

  /** Shows the whole graph if it can be read so, and else the neighbourhood of `focus`. */
  open(bounds: Rect, focus: Rect): void {
    if (this.canShowWhole(bounds)) {
      this.fit(bounds);
      return;
    }
    const scale = 0.8;
    const halfScreen = this.height / 2 / scale;
    // No screen is spent on the void above or below the graph.
    const y = Math.max(Math.min(focus.y + focus.height / 2, bounds.height - halfScreen), halfScreen);
    this.centre({ ...focus, y, height: 0 }, scale);
  }

  goTo(rect: Rect): void {
    const { k } = zoomTransform(this.canvas);
    this.centre(rect, k < READABLE ? 1 : k);
  }

  /** Moves only if `rect` is out of sight. */
  reveal(rect: Rect): void {
    if (!this.shows(rect)) this.centre(rect, zoomTransform(this.canvas).k);
  }

  /** Puts a box that has moved where it was on the screen. */
  keep(before: Rect, after: Rect): void {
    const across = before.x - after.x + (before.width - after.width) / 2;
    this.zoom.translateBy(this.selection, across, before.y - after.y);
    this.reveal(after);
  }

  shows({ x, y, width, height }: Rect): boolean {
    const transform = zoomTransform(this.canvas);
    const [left, top] = transform.apply([x, y]);
    const [right, bottom] = transform.apply([x + width, y + height]);
    // A graph that has been fitted touches the edges, give or take rounding.
    return Math.max(-left, -top, right - this.width, bottom - this.height) < 1;
  }

  /** From the middle of the screen. */
  distanceTo({ x, y, width, height }: Rect): number {
    const [across, down] = zoomTransform(this.canvas).apply([x + width / 2, y + height / 2]);
    return Math.hypot(across - this.width / 2, down - this.height / 2);
  }

  private panBy(x: number, y: number): void {
    const { k } = zoomTransform(this.canvas);
    this.zoom.translateBy(this.selection, x / k, y / k);
  }

  private scaleToFit({ width, height }: Rect): number {
    return Math.min(1, this.width / width, this.height / height);
  }

  private centre({ x, y, width, height }: Rect, scale: number): void {
    const transform = zoomIdentity
      .translate(this.width / 2, this.height / 2)
      .scale(scale)
      .translate(-x - width / 2, -y - height / 2);
    this.selection.call((selection) => this.zoom.transform(selection, transform));
  }
}
