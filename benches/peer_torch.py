"""A training step in PyTorch: 32 sentences, frozen word vectors, a contrastive loss on pooled states, and AdamW.

peer_torch.py JOB THREADS STEPS   prints the seconds of each step
"""

import json
import random
import sys
import time
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer
from workload import read

MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def main() -> None:
    rows, threads, steps = read(Path(sys.argv[1]) / "pairs.jsonl"), int(sys.argv[2]), int(sys.argv[3])
    torch.set_num_threads(threads)
    # In eval mode there is no dropout, and relata has none either.
    tokenizer, model = AutoTokenizer.from_pretrained(MODEL), AutoModel.from_pretrained(MODEL).eval()
    model.embeddings.word_embeddings.requires_grad_(False)
    optimizer = torch.optim.AdamW([weights for weights in model.parameters() if weights.requires_grad], fused=True)
    seconds = []
    for step in range(steps):
        start = time.perf_counter()
        texts = [row["text"] for row in random.Random(step).sample(rows, 32)]
        texts.sort(key=lambda text: len(tokenizer(text)["input_ids"]))
        # Four batches sorted by length waste little on padding.
        parts = [tokenizer(texts[at : at + 8], padding=True, return_tensors="pt") for at in range(0, 32, 8)]
        pooled = torch.cat([model(**part).last_hidden_state.mean(1) for part in parts])
        vectors = torch.nn.functional.normalize(pooled)
        torch.nn.functional.cross_entropy(18 * vectors[::2] @ vectors[1::2].T, torch.arange(16)).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        seconds.append(time.perf_counter() - start)
    print(json.dumps(seconds))


if __name__ == "__main__":
    main()
