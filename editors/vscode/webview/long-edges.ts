// dagre makes a node for each layer that an edge crosses, so a few hundred jumps to one exit block
// would take it minutes. The longest edges are therefore left out of the layout, and drawn round it.

/** How many layers all edges together may cross. This many take dagre about a second. */
const BUDGET = 4000;

/** An edge that points down the page. */
export interface Link {
  upper: number;
  lower: number;
}

export function tooLong<T extends Link>(links: T[]): Set<T> {
  const layers = layersOf(links);
  const crossed = ({ upper, lower }: Link) =>
    Math.max(0, (layers.get(lower) ?? 0) - (layers.get(upper) ?? 0) - 1);
  let total = 0;
  return new Set(
    links.toSorted((a, b) => crossed(a) - crossed(b)).filter((link) => (total += crossed(link)) > BUDGET),
  );
}

/** Each block's longest distance from the top. An edge that closes a cycle does not count. */
function layersOf(links: Link[]): Map<number, number> {
  const below = new Map<number, number[]>(links.map(({ upper }) => [upper, []]));
  for (const { upper, lower } of links) below.get(upper)?.push(lower);
  const order = postorder(below).reverse();
  const layers = new Map<number, number>();
  const settled = new Set<number>();
  for (const block of order) {
    settled.add(block);
    const next = (layers.get(block) ?? 0) + 1;
    for (const lower of below.get(block) ?? []) {
      if (!settled.has(lower)) layers.set(lower, Math.max(next, layers.get(lower) ?? 0));
    }
  }
  return layers;
}

function postorder(below: Map<number, number[]>): number[] {
  const order: number[] = [];
  const seen = new Set<number>();
  const pending = [...below.keys()].map((block) => ({ block, leaving: false }));
  for (let step = pending.pop(); step; step = pending.pop()) {
    const { block, leaving } = step;
    if (leaving) order.push(block);
    if (seen.has(block)) continue;
    seen.add(block);
    pending.push({ block, leaving: true });
    for (const lower of below.get(block) ?? []) pending.push({ block: lower, leaving: false });
  }
  return order;
}
