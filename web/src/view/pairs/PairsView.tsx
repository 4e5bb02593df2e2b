import { useSignal } from "@preact/signals";
import { results, status } from "../../engine/runner";
import { exportAnswers } from "../../files/export";
import { removePairs } from "../../state/actions";
import { pairKey, type Pair } from "../../state/shapes";
import { task } from "../../state/tasks";
import { Import } from "../common/buttons";
import { Paged } from "../common/Paged";
import { AnswerCard } from "./AnswerCard";
import { Composer } from "./Composer";

export function PairsView() {
  const pairs = task.value.pairs.value;
  const doubtfulFirst = useSignal(false);
  const outcomeOf = (pair: Pair) => results.value?.outcomes?.get(pairKey(pair));
  const confidence = (pair: Pair) => {
    const outcome = outcomeOf(pair);
    return outcome && "answer" in outcome ? outcome.answer.confidence : 1;
  };
  const ordered = doubtfulFirst.value ? pairs.toSorted((a, b) => confidence(a) - confidence(b)) : pairs;
  return (
    <>
      <Composer />
      <section class="card flush" aria-labelledby="answers">
        <div class="card-head">
          <h2 id="answers">
            Answers <span class="muted">{pairs.length.toLocaleString("en")}</span>
          </h2>
          <label class="row muted">
            <input
              type="checkbox"
              checked={doubtfulFirst.value}
              onChange={() => (doubtfulFirst.value = !doubtfulFirst.value)}
            />
            Least sure first
          </label>
          <div class="row">
            <Import kind="pairs">Import pairs</Import>
            <button
              aria-label="Export answers"
              disabled={pairs.length === 0 || status.value.phase === "working"}
              onClick={exportAnswers}
            >
              Export
            </button>
            <button aria-label="Clear the pairs" disabled={pairs.length === 0} onClick={() => removePairs(pairs)}>
              Clear
            </button>
          </div>
        </div>
        {pairs.length === 0 && <p class="blank">No pairs yet. Mark one above, or import a CSV or JSON Lines file.</p>}
        <Paged items={ordered}>
          {(shown) => (
            <ul>
              {shown.map((pair) => (
                <AnswerCard key={pair} pair={pair} outcome={outcomeOf(pair)} />
              ))}
            </ul>
          )}
        </Paged>
      </section>
    </>
  );
}
