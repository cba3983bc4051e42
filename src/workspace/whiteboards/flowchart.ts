import type { Direction } from "./figures.ts";
import { type Box, centredOn, type Point, type Size } from "./geometry.ts";

export type Dagre = typeof import("@dagrejs/dagre");

export interface Node {
  id: string;
  type: string;
  box: Box;
}

export interface Link {
  from?: string | undefined;
  to?: string | undefined;
  label?: Size | undefined;
  /** Set by the layout: points between its ends that are kept free for it. */
  via?: Point[];
}

export interface Chart {
  nodes: Node[];
  links: Link[];
  direction: Direction;
}

export const GAP = 64;
/** The library's ways of lining nodes up. None suits every chart, so a small one is tried in each. */
const ALIGNMENTS = ["UL", "UR", "DL", "DR"] as const;
const SMALL = 30;
const MAX_SPAN = 12;

/**
 * The links that shape the layout. The rest are drawn around it: one that leads back would pull the main path out of
 * line, and many that skip far ahead would take seconds to place.
 */
function shaping({ nodes, links }: Chart): Link[] {
  const ids = new Set<string | undefined>(nodes.map(({ id }) => id));
  const inside = links.filter(({ from, to }) => ids.has(from) && ids.has(to));
  /** The length of the longest way on from each node. */
  const depths = new Map<string | undefined, number>();
  const onward = new Set<Link>();
  function depthOf(id: string | undefined, path: unknown[]): number {
    if (!depths.has(id)) {
      const next = inside.filter(({ from, to }) => from === id && to !== id && !path.includes(to));
      for (const link of next) onward.add(link);
      depths.set(id, Math.max(0, ...next.map(({ to }) => 1 + depthOf(to, [...path, id]))));
    }
    return depths.get(id) as number;
  }
  for (const id of ids) depthOf(id, []);
  return inside.filter((link) => onward.has(link) && depthOf(link.from, []) - depthOf(link.to, []) <= MAX_SPAN);
}

/** Moves the nodes into ranks. Returns all that it placed. */
export function flowchart({ Graph, layout }: Dagre, chart: Chart): Point[] {
  const { nodes, direction } = chart;
  if (nodes.length === 0) return [];
  // By number, because the library keeps its nodes in a plain object, where some names are taken.
  const keyOf = (id?: string) => `n${nodes.findIndex((node) => node.id === id)}`;
  const edges = shaping(chart).map((link, index) => ({
    link,
    v: keyOf(link.from),
    w: keyOf(link.to),
    name: `e${index}`,
  }));
  const [rankdir, across] = direction === "down" ? (["TB", "x"] as const) : (["LR", "y"] as const);

  const attempts = ALIGNMENTS.slice(0, edges.length > SMALL ? 1 : undefined).map((align) => {
    const graph = new Graph({ multigraph: true });
    graph.setGraph({ rankdir, align, nodesep: GAP, ranksep: 1.25 * GAP, edgesep: GAP / 2 });
    for (const { id, box } of nodes) graph.setNode(keyOf(id), { width: box.width, height: box.height });
    for (const { link, ...edge } of edges)
      graph.setEdge(edge, { width: link.label?.width ?? 0, height: link.label?.height ?? 0, labelpos: "c" });
    layout(graph);
    // Of two branches, the one that was given first goes straight on.
    const scores = edges.map(({ v, w }, index) =>
      graph.node(v)[across] === graph.node(w)[across] ? 1 + 1 / (index + 2) : 0,
    );
    return { graph, straight: scores.reduce((sum, score) => sum + score, 0) };
  });
  const { graph } = attempts.reduce((best, attempt) => (attempt.straight > best.straight ? attempt : best));

  for (const { id, box } of nodes) Object.assign(box, centredOn(graph.node(keyOf(id)), box));
  for (const { link, ...edge } of edges) link.via = graph.edge(edge).points.slice(1, -1);
  return [...nodes.map(({ box }) => box), ...edges.flatMap(({ link }) => link.via ?? [])];
}
