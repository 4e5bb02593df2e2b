// Lays out one connected graph. An edge's label is a box in the simulation too, which keeps labels apart.

import { forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";
import type { Edge } from "./facts";
import { box, boxesOf, move, type Arc, type Box, type Layout } from "./geometry";

const GAP = 18;
/** The distance between two edges that join the same nodes. */
const LANE = 48;

/** Pushes overlapping boxes apart. d3's own collision force knows only circles. */
function separate(boxes: Box[]) {
  boxes.forEach((a, index) => {
    for (const b of boxes.slice(index + 1)) {
      const across = (a.width + b.width) / 2 + GAP - Math.abs(a.x - b.x);
      const down = (a.height + b.height) / 2 + GAP - Math.abs(a.y - b.y);
      if (across <= 0 || down <= 0) continue;
      const axis = across < down ? "x" : "y";
      const push = (Math.min(across, down) / 2) * (Math.sign(a[axis] - b[axis]) || 1);
      a[axis] += push;
      b[axis] -= push;
    }
  });
}

/** A force that draws each label to the middle of its edge, or beside the middle where edges run side by side. */
function midway(arcs: Arc[]) {
  const lanes = arcs.map((arc) => {
    const twins = arcs.filter(({ from, to }) => [from, to].includes(arc.from) && [from, to].includes(arc.to));
    const { from, to } = twins[0] ?? arc;
    return { from, to, label: arc.label, aside: LANE * (twins.indexOf(arc) - (twins.length - 1) / 2) };
  });
  return () => {
    for (const { from, to, label, aside } of lanes) {
      const angle = Math.atan2(to.y - from.y, to.x - from.x);
      label.x += ((from.x + to.x) / 2 - 2 * aside * Math.sin(angle) - label.x) / 3;
      label.y += ((from.y + to.y) / 2 + aside * Math.cos(angle) - label.y) / 3;
    }
  };
}

/** The layout is at most `room` wide. One `seed` always gives the same one. */
export function settle(edges: Edge[], room: number, seed: number): Layout {
  const named = new Map(edges.flatMap(({ head, tail }) => [head, tail]).map((name) => [name, box(name, 13, 24, 30)]));
  const nodes = [...named.values()];
  const arcs = edges.map((edge) => ({
    edge,
    from: named.get(edge.head) as Box,
    label: box(edge.relation, 12, 20, 24),
    to: named.get(edge.tail) as Box,
  }));
  nodes.forEach((node, index) => {
    const [radius, angle] = [60 * Math.sqrt(index + 1), (index + 1) * (2.4 + seed)];
    move([node], radius * Math.cos(angle), radius * Math.sin(angle));
  });
  arcs.forEach(({ from, label, to }) => move([label], (from.x + to.x) / 2, (from.y + to.y) / 2));

  const boxes = boxesOf({ nodes, arcs });
  const links = arcs.flatMap(({ from, label, to }) => [from, to].map((source) => ({ source, target: label })));
  const springs = forceLink<Box, (typeof links)[number]>(links).distance(
    ({ source, target }) => 40 + (source.width + target.width) / 4,
  );
  // A graph spreads sideways where it has the room, and else downwards.
  const squeeze = Math.min(0.2, Math.max(0.05, (1600 * boxes.length) / room ** 2));
  const simulation = forceSimulation(boxes)
    .force("links", springs.strength(0.9))
    .force("charge", forceManyBody().strength(-300))
    .force("midway", midway(arcs))
    .force("x", forceX().strength(squeeze))
    .force("y", forceY().strength(0.22 - 0.8 * squeeze))
    .stop()
    .tick(120);
  for (let tick = 0; tick < 180; tick++) {
    simulation.tick();
    separate(boxes);
    for (const item of boxes) item.x = Math.max((item.width - room) / 2, Math.min((room - item.width) / 2, item.x));
  }

  const lefts = boxes.map(({ x, width }) => x - width / 2);
  const tops = boxes.map(({ y, height }) => y - height / 2);
  move(boxes, -Math.min(...lefts), -Math.min(...tops));
  const width = Math.max(...boxes.map(({ x, width }) => x + width / 2));
  return { width, height: Math.max(...boxes.map(({ y, height }) => y + height / 2)), nodes, arcs };
}
