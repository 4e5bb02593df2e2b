// The boxes and curves of a drawn graph.

import type { Edge } from "./facts";

/** `x` and `y` are its centre. */
export interface Box {
  text: string;
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Arc {
  edge: Edge;
  from: Box;
  label: Box;
  to: Box;
}

export interface Layout {
  width: number;
  height: number;
  nodes: Box[];
  arcs: Arc[];
}

const WIDEST = 170;
const ruler = document.createElement("canvas").getContext("2d");

export function box(text: string, fontSize: number, padding: number, height: number): Box {
  if (ruler) ruler.font = `600 ${fontSize}px ${getComputedStyle(document.body).fontFamily}`;
  const width = Math.min(WIDEST, Math.ceil(ruler?.measureText(text).width ?? WIDEST) + padding);
  return { text, x: 0, y: 0, width, height };
}

export function boxesOf({ nodes, arcs }: Pick<Layout, "nodes" | "arcs">): Box[] {
  return [...nodes, ...arcs.map(({ label }) => label)];
}

export function move(boxes: Box[], right: number, down: number) {
  for (const item of boxes) {
    item.x += right;
    item.y += down;
  }
}

type Line = readonly [Box, Box];

function side([a, b]: Line, point: Box): number {
  return (b.x - a.x) * (point.y - a.y) - (b.y - a.y) * (point.x - a.x);
}

function cross(one: Line, other: Line): boolean {
  return side(one, other[0]) * side(one, other[1]) < 0 && side(other, one[0]) * side(other, one[1]) < 0;
}

function passesUnder([a, b]: Line, other: Box): boolean {
  const hidden = (share: number) =>
    Math.abs(a.x + (b.x - a.x) * share - other.x) < other.width / 2 &&
    Math.abs(a.y + (b.y - a.y) * share - other.y) < other.height / 2;
  return other !== a && other !== b && [0.2, 0.35, 0.5, 0.65, 0.8].some(hidden);
}

/** Lower is better. It counts lines that cross each other or a box, their length, and the drawing's height. */
export function clutter(layout: Layout): number {
  const boxes = boxesOf(layout);
  const lines = layout.arcs.flatMap(({ from, label, to }): Line[] => [
    [from, label],
    [label, to],
  ]);
  const crossings = lines.flatMap((line) => lines.filter((other) => cross(line, other)));
  const hidden = lines.filter((line) => boxes.some((other) => passesUnder(line, other)));
  const length = lines.reduce((sum, [a, b]) => sum + Math.hypot(a.x - b.x, a.y - b.y), 0);
  return 150 * crossings.length + 400 * hidden.length + layout.height + length / 4;
}

/** Where the line from a box's centre to `towards` leaves it. */
function rim(from: Box, towards: Box): string {
  const [dx, dy] = [towards.x - from.x, towards.y - from.y];
  const share = Math.min(1, (from.width / 2 + 2) / Math.abs(dx), (from.height / 2 + 3) / Math.abs(dy));
  return `${from.x + dx * share} ${from.y + dy * share}`;
}

/** A curve from the head, through the label, to the tail. */
export function pathOf({ from, label, to }: Arc): string {
  const [dx, dy] = [(to.x - from.x) / 8, (to.y - from.y) / 8];
  return `M${rim(from, label)}Q${label.x - dx} ${label.y - dy} ${label.x} ${label.y}T${rim(to, label)}`;
}
