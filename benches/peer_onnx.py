"""The Python peer: int8 MiniLM on ONNX Runtime, one pass a pair, and the nearest prototype.

peer_onnx.py MODEL JOB THREADS INPUT   answers INPUT, as a command would
peer_onnx.py MODEL JOB THREADS         prints the seconds of each step, as a library's user would see them
"""

import json
import statistics
import sys
import time
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer
from workload import Row, read

BATCH = 16


class Peer:
    def __init__(self, model: Path, threads: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        self.session = onnxruntime.InferenceSession(str(model / "onnx/model_quantized.onnx"), options)
        self.tokenizer = Tokenizer.from_file(str(model / "tokenizer.json"))
        self.tokenizer.no_padding()

    def embed(self, rows: list[Row]) -> np.ndarray:
        tokens = [encoding.ids for encoding in self.tokenizer.encode_batch([row["text"] for row in rows])]
        order = sorted(range(len(rows)), key=lambda index: len(tokens[index]))
        vectors = np.zeros((len(rows), 384), np.float32)
        for start in range(0, len(order), BATCH):
            batch = order[start : start + BATCH]
            ids = np.zeros((len(batch), len(tokens[batch[-1]])), np.int64)
            for place, index in enumerate(batch):
                ids[place, : len(tokens[index])] = tokens[index]
            mask = (ids != 0).astype(np.int64)
            [states] = self.session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})
            vectors[batch] = (mask[:, None, :].astype(np.float32) @ states)[:, 0]
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def learn(self, examples: list[Row]) -> None:
        labels, vectors = np.array([row["relation"] for row in examples]), self.embed(examples)
        self.names = np.unique(labels)
        self.prototypes = np.stack([vectors[labels == name].mean(0) for name in self.names])

    def classify(self, rows: list[Row]) -> list[str]:
        return [str(name) for name in self.names[(self.embed(rows) @ self.prototypes.T).argmax(1)]]


def main() -> None:
    model, job, threads = Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3])
    start = time.perf_counter()
    peer = Peer(model, threads)
    loaded = time.perf_counter()
    peer.learn(read(job / "examples.jsonl"))
    seconds = {"load": loaded - start, "learn": time.perf_counter() - loaded}
    if len(sys.argv) > 4:
        print("\n".join(json.dumps({"relation": name}) for name in peer.classify(read(Path(sys.argv[4])))))
        return

    def timed(rows: list[Row]) -> float:
        start = time.perf_counter()
        peer.classify(rows)
        return time.perf_counter() - start

    pairs = read(job / "pairs.jsonl")
    seconds["one"] = statistics.median(timed([row]) for row in pairs[:101])
    print(json.dumps(seconds | {"many": timed(pairs), "sample": timed(read(job / "prose-sample.jsonl"))}))


if __name__ == "__main__":
    main()
