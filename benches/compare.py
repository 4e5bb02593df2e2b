"""Runs relata and its peers in turn, and prints a Markdown table of seconds and ratios. run.sh sets it up.

compare.py BUILD DATA [PART ...]
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import workload
from huggingface_hub import hf_hub_download

HERE = Path(__file__).parent
ALL_THREADS = sorted({1, os.cpu_count() or 1})
PEER_FILES = ["onnx/model_quantized.onnx", "tokenizer.json", "tokenizer_config.json", "config.json"]
STEPS = {"load": "load", "learn": "learn 60 examples", "one": "one sentence", "many": "2,000 sentences"}
TRAINING_STEPS = 12

Command = list[str | int | Path]


def environment(threads: int) -> dict[str, str]:
    return os.environ | {name: str(threads) for name in ["RAYON_NUM_THREADS", "OMP_NUM_THREADS"]}


def report(work: str, threads: int, ours: float, peer: float, unit: str = "s") -> None:
    print(f"| {work} | {threads} | {ours:.3g} {unit} | {peer:.3g} {unit} | {peer / ours:.2f} |", flush=True)


def printed(command: Command, threads: int) -> Any:
    return json.loads(subprocess.check_output(list(map(str, command)), env=environment(threads)))


def process(command: Command, threads: int) -> tuple[float, float]:
    """A whole process's seconds and peak megabytes."""
    measured = printed([sys.executable, "-S", HERE / "peak.py", *command], threads)
    return measured["seconds"], measured["megabytes"]


class Benchmark:
    def __init__(self, build: Path, job: Path) -> None:
        self.build, self.job = build, job

    def relata(self, verb: str, name: str, threads: int) -> Command:
        options: Command = ["--examples", self.job / "examples.jsonl", "--device", "cpu", "--threads", threads]
        return [self.build / "relata", verb, *options, self.job / name]

    def onnx(self, threads: int, *names: str) -> Command:
        inputs = [self.job / name for name in names]
        return [sys.executable, HERE / "peer_onnx.py", self.job / "peer", self.job, threads, *inputs]

    def in_process(self, name: str, threads: int, ours: dict[str, float], peer: dict[str, float]) -> None:
        for key, step in STEPS.items():
            report(f"{name}: {step}", threads, ours[key], peer[key])
        for key, step in [("prose", "every pair of the prose set"), ("book", "a book, mentions found")]:
            if key in ours:
                report(f"{name}: {step}", threads, ours[key], peer["sample"] * workload.PEER_SAMPLE)

    def library(self) -> None:
        for threads in ALL_THREADS:
            ours = printed([self.build / "examples/library", self.job], threads)
            self.in_process("library", threads, ours, printed(self.onnx(threads), threads))

    def command(self) -> None:
        for threads in ALL_THREADS:
            for name, step, repeats in [("one.jsonl", "start to first answer", 3), ("pairs.jsonl", STEPS["many"], 1)]:
                commands = self.relata("classify", name, threads), self.onnx(threads, name)
                ours, peer = (min(process(command, threads) for _ in range(repeats)) for command in commands)
                report(f"command: {step}", threads, ours[0], peer[0])
            report("command: peak memory on those", threads, ours[1], peer[1], "MB")
            ours = process(self.relata("extract", "book.txt", threads), threads)
            peer = process(self.onnx(threads, "prose-sample.jsonl"), threads)
            start_up = process(self.onnx(threads, "one.jsonl"), threads)[0]
            whole = start_up + (peer[0] - start_up) * workload.PEER_SAMPLE
            report("command: a book, mentions found", threads, ours[0], whole)

    def npm(self) -> None:
        for runtime in ["chromium", "node"]:
            script: Command = ["node", HERE / "javascript.js", self.job, runtime]
            # relata's wasm has one thread, however many the peer is given.
            ours = printed([*script, "ours", 1], 1)
            for threads in ALL_THREADS:
                self.in_process(runtime, threads, ours, printed([*script, "peer", threads], threads))

    def training(self) -> None:
        for threads in ALL_THREADS:
            out = self.job / f"run-{threads}"
            options: Command = ["--config", HERE / "step.toml", "--data", self.job, "--out", out, "--threads", threads]
            command = list(map(str, [self.build / "relata", "train", "--device", "cpu", *options]))
            log = out / "metrics.jsonl"
            with subprocess.Popen(command, stderr=subprocess.DEVNULL) as run:
                while run.poll() is None and not (log.exists() and log.read_text().count("\n") >= TRAINING_STEPS):
                    time.sleep(0.2)
                run.kill()
            ours = [step["seconds"] for step in workload.read(log)]
            peer = printed([sys.executable, HERE / "peer_torch.py", self.job, threads, TRAINING_STEPS], threads)
            report("a training step", threads, statistics.mean(ours[2:]), statistics.mean(peer[2:]))

    def memory(self) -> None:
        threads = ALL_THREADS[-1]
        for count in (10_000, 100_000):
            _, megabytes = process(self.relata("classify", f"{count}.jsonl", threads), threads)
            print(f"| command: peak memory, {count:,} short rows | {threads} | {megabytes:.0f} MB | | |", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        job = Path(folder)
        workload.prepare(Path(sys.argv[2]), job)
        (job / "peer/onnx").mkdir(parents=True)
        for name in PEER_FILES:
            (job / "peer" / name).write_bytes(Path(hf_hub_download("Xenova/all-MiniLM-L6-v2", name)).read_bytes())
        benchmark = Benchmark(Path(sys.argv[1]), job)
        print("| Work | Threads | relata | Peer | Ratio |\n| --- | --- | --- | --- | --- |")
        for part in sys.argv[3:] or ["library", "command", "npm", "training", "memory"]:
            getattr(benchmark, part)()


if __name__ == "__main__":
    main()
