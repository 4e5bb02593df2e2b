import type { Draft } from "../../state/shapes";
import { segments } from "./segments";

/** A sentence with its head and tail marked. They differ in their underline, as well as in colour. */
export function Marked({ pair }: { pair: Draft }) {
  const marks = (["head", "tail"] as const).flatMap((role) => (pair[role] ? [{ ...pair[role], role }] : []));
  return (
    <>
      {segments(pair.text, marks).map(({ text, marks }) => {
        const roles = marks.map(({ role }) => role);
        if (roles.length === 0) return text;
        return (
          <mark class={roles.join(" ")} title={roles.join(" and ")}>
            {text}
          </mark>
        );
      })}
    </>
  );
}
