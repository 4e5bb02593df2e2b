"""Writes the benchmark's inputs, all real sentences, into one folder."""

import itertools
import json
import random
from collections.abc import Iterable
from pathlib import Path
from typing import Any

Row = dict[str, Any]

# The peer runs once for each pair, which takes minutes for all of them. It is timed on one in this many.
PEER_SAMPLE = 30


def read(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def write(path: Path, rows: Iterable[Row]) -> None:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


def fewrel_row(row: Row, relation: str) -> Row:
    def span(tokens: list[int]) -> Row:
        start = sum(len(token) + 1 for token in row["tokens"][: tokens[0]])
        return {"start": start, "end": len(" ".join(row["tokens"][: tokens[-1] + 1]))}

    text = " ".join(row["tokens"])
    return {"text": text, "head": span(row["h"][2][0]), "tail": span(row["t"][2][0]), "relation": relation}


def prepare(data: Path, folder: Path) -> None:
    relations = json.loads((data / "fewrel/val_wiki.json").read_text(encoding="utf-8"))
    rows = [fewrel_row(row, name) for name, rows in relations.items() for row in rows]
    # Offsets then count the same in files and in JavaScript.
    rows = [row for row in rows if max(row["text"]) <= "\uffff" and row["head"] != row["tail"]]
    random.Random(1).shuffle(rows)
    examples = [[row for row in rows[2000:] if row["relation"] == name][:5] for name in list(relations)[:12]]
    write(folder / "examples.jsonl", itertools.chain(*examples))
    write(folder / "pairs.jsonl", rows[:2000])
    write(folder / "one.jsonl", rows[:1])
    shortest = sorted(rows, key=lambda row: len(row["text"]))[:200]
    for count in (10_000, 100_000):
        write(folder / f"{count}.jsonl", itertools.islice(itertools.cycle(shortest), count))

    prose = read(data / "prose/test.jsonl")
    write(folder / "prose.jsonl", ({"text": row["text"], "entities": row["entities"]} for row in prose))
    (folder / "book.txt").write_text("\n\n".join(row["text"] for row in prose), encoding="utf-8")
    pairs = ({"text": row["text"]} for row in prose for _ in itertools.permutations(row["entities"], 2))
    write(folder / "prose-sample.jsonl", itertools.islice(pairs, 0, None, PEER_SAMPLE))
