"""Writes minilm.json and minilm.f32: what PyTorch gives for one batch of mixed lengths.

Needs `pip install torch transformers`.
"""

import json
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
TEXTS = [
    "Hi.",
    "Zoë Ångström flew from São Paulo to 東京 🙂 → then to Αθήνα, naïvely.",
    "The unremarkable ferry, built in 1987 by Nordhavn & Sons, still carries 412 passengers across the strait.",
    "Cafe\u0301 ひらがな Привет",
]


def main() -> None:
    batch = AutoTokenizer.from_pretrained(MODEL)(TEXTS, padding=True, return_tensors="pt")
    with torch.no_grad():
        states = AutoModel.from_pretrained(MODEL).eval()(**batch).last_hidden_state
    folder = Path(__file__).parent
    real_tokens = states[batch["attention_mask"].bool()]
    (folder / "minilm.f32").write_bytes(real_tokens.numpy().astype("<f4").tobytes())
    description = {"model": MODEL, "texts": TEXTS, "tokens": len(real_tokens)}
    (folder / "minilm.json").write_text(json.dumps(description, ensure_ascii=False, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
