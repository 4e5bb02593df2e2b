import type { Outcome } from "../../engine/lesson";
import { removePairs } from "../../state/actions";
import { NONE, type Pair } from "../../state/shapes";
import { Remove } from "../common/buttons";
import { Fact, percent } from "../common/Fact";
import { Marked } from "../common/Marked";
import { Teach } from "../common/Teach";
import { BoundaryChart } from "./BoundaryChart";

function Verdict({ pair, outcome }: { pair: Pair; outcome?: Outcome }) {
  if (!outcome) return <p class="muted">No answer yet.</p>;
  if ("error" in outcome) return <p class="problem">This pair has no answer: {outcome.error.message}</p>;
  const { answer, nearest } = outcome;
  return (
    <>
      <p class="verdict">
        <Fact head={pair.head.text} relation={answer.relation ?? NONE} tail={pair.tail.text} />{" "}
        <span class="muted confidence">{percent(answer.confidence)} sure</span>
      </p>
      {answer.nearest !== null && (
        <p class="muted nearest">
          Nearest example
          {nearest ? ` (${nearest.relation}): ` : `: number ${answer.nearest} of those built into the model`}
          {nearest && <Marked pair={nearest} />}
        </p>
      )}
    </>
  );
}

export function AnswerCard({ pair, outcome }: { pair: Pair; outcome?: Outcome }) {
  const scores = outcome && "answer" in outcome && Object.entries(outcome.answer.scores).sort((a, b) => b[1] - a[1]);
  return (
    <li class="answer">
      <div class="stack">
        <p class="sentence">
          <Marked pair={pair} />
        </p>
        <Verdict pair={pair} outcome={outcome} />
        {scores && <Teach pair={pair} prompt="Teach as" likeliest={scores.map(([name]) => name)} />}
      </div>
      {scores && <BoundaryChart scores={scores} />}
      <Remove label={`Remove the pair ${pair.head.text}, ${pair.tail.text}`} onClick={() => removePairs([pair])} />
    </li>
  );
}
