// Fits a graph into a width. Each connected part is laid out alone, so that a correction leaves the others' shape.

import type { Edge } from "./facts";
import { settle } from "./forces";
import { boxesOf, clutter, move, type Layout } from "./geometry";

const MARGIN = 12;
const GUTTER = 28;

function connectedParts(edges: Edge[]): Edge[][] {
  let parts: Edge[][] = [];
  for (const edge of edges) {
    const ends = [edge.head, edge.tail];
    const joined = parts.filter((part) => part.some(({ head, tail }) => ends.includes(head) || ends.includes(tail)));
    parts = [...parts.filter((part) => !joined.includes(part)), [...joined.flat(), edge]];
  }
  return parts;
}

/** The tidiest of a few attempts. A larger graph gets fewer, so that the page stays responsive. */
function tidiest(edges: Edge[], room: number): Layout {
  const tries = Math.min(8, 2 * edges.length, Math.ceil(70 / edges.length));
  const layouts = Array.from({ length: tries }, (_, seed) => settle(edges, room, seed));
  return layouts.reduce((best, next) => (clutter(next) < clutter(best) ? next : best));
}

export function layOut(edges: Edge[], width: number): Layout {
  const room = width - 2 * MARGIN;
  const parts = connectedParts(edges).map((part) => tidiest(part, room));
  const taken = (row: Layout[]) => row.reduce((sum, part) => sum + part.width, 0);
  const rows: Layout[][] = [];
  for (const part of parts.toSorted((a, b) => b.height - a.height)) {
    const row = rows.find((row) => taken(row) + GUTTER * row.length + part.width <= room);
    if (row) row.push(part);
    else rows.push([part]);
  }

  let top = GUTTER;
  for (const row of rows) {
    const height = Math.max(...row.map((part) => part.height));
    const spare = (room - taken(row) - GUTTER * (row.length - 1)) / (row.length + 1);
    let left = MARGIN + spare;
    for (const part of row) {
      move(boxesOf(part), left, top + (height - part.height) / 2);
      left += part.width + GUTTER + spare;
    }
    top += height + GUTTER;
  }
  return { width, height: top, nodes: parts.flatMap(({ nodes }) => nodes), arcs: parts.flatMap(({ arcs }) => arcs) };
}
