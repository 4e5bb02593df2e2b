import { NONE } from "../../state/shapes";
import { task } from "../../state/tasks";

const HUES = [262, 158, 335, 45, 205, 300, 120, 15];

/** The style that gives an element its relation's colour. */
export function tint(relation: string) {
  const index = task.value.relations.value.findIndex(({ name }) => name === relation);
  const hue = (HUES[index % HUES.length] ?? 262) + 11 * Math.floor(index / HUES.length);
  return { "--hue": hue, "--chroma": index < 0 ? 0.08 : 1 };
}

export function percent(share: number): string {
  if (share > 0.995) return ">99%";
  return share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`;
}

export function isSymmetric(relation: string): boolean {
  return task.value.relations.value.some(({ name, symmetric }) => name === relation && symmetric);
}

export function Fact({ head, relation, tail }: { head: string; relation: string; tail: string }) {
  return (
    <span class="fact">
      {head}{" "}
      <strong class="pill tinted" style={tint(relation)}>
        {relation}
        {relation !== NONE && <span aria-hidden="true">{isSymmetric(relation) ? " ↔" : " →"}</span>}
      </strong>{" "}
      {tail}
    </span>
  );
}
