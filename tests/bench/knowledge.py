"""How the knowledge base scales. usage: python -m tests.bench.knowledge [PHRASINGS...]

Each size runs in a process of its own: a made-up FAQ is imported from CSV into SQLite, opened, asked, and edited.
Questions go through the real model. The FAQ's own vectors are sums of the model's vectors for each text's words,
because embedding them is plainly linear and would take a quarter of an hour; the scan does not depend on their values.
Times are the process's CPU time, which other work on the machine disturbs less than the clock; `clock_p95_ms`
is by the clock.
"""

import csv
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from bot.knowledge.importing import import_files
from bot.knowledge.live import LiveKnowledge
from bot.settings import Settings
from bot.store.connect import open_database
from kb.embedding import load_embedder
from tests.support.knowledge import save_entry

SIZES = (10_000, 30_000, 100_000)
QUESTIONS = 300
BRANDS = [first + second for first in "青白赤金银蓝星云山海" for second in "松鹤鹿鲸岚桥禾帆石泉"]
GOODS = ["台灯", "背包", "雨伞", "风扇", "键盘", "枕头", "烤箱", "耳机", "跑鞋", "书桌"]
TOPICS = ["保修", "退换", "清洗", "安装", "配送", "开票", "充电", "回收", "保养", "定制"]
FORMS = [
    "怎么办理",
    "要多久",
    "收费吗",
    "有什么条件",
    "在哪里申请",
    "找谁",
    "的流程",
    "支持吗",
    "需要什么材料",
    "的规定",
]


class SummingEmbedder:
    """Embeds a question, which has no spaces here, with the model; and a text of the FAQ by its words."""

    name = "summed"

    def __init__(self):
        self._model = load_embedder()
        words = [*BRANDS, *GOODS, *TOPICS, *FORMS, "请联系门店"]
        self._words = dict(zip(words, self._model.embed(words), strict=True))

    def embed(self, texts):
        if " " not in texts[0]:
            return self._model.embed(texts)
        sums = np.stack([sum(self._words.get(word, self._words["找谁"]) for word in text.split()) for text in texts])
        return sums / np.linalg.norm(sums, axis=1, keepdims=True)


def measure(size):
    chance = random.Random(0)
    subjects = [(brand, good, topic) for brand in BRANDS for good in GOODS for topic in TOPICS]
    subjects = chance.sample(subjects, size // len(FORMS))
    embedder, figures = SummingEmbedder(), {}
    peak_before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss

    def timed(work, *args, **options):
        start = time.process_time()
        return work(*args, **options), time.process_time() - start

    with tempfile.TemporaryDirectory() as folder, open_database(settings := Settings(data=Path(folder))) as db:
        with (path := Path(folder) / "faq.csv").open("w", encoding="utf-8", newline="") as file:
            rows = csv.writer(file)
            rows.writerow(["question", "similar", "answer"])
            for subject in subjects:
                question, *similar = (" ".join((*subject, form)) for form in FORMS)
                rows.writerow([question, "\n".join(similar), " ".join((*subject, "请联系门店"))])
        figures["import_s"] = timed(import_files, db, [path])[1]
        knowledge = LiveKnowledge(db, settings, embedder)
        figures["index_s"] = timed(knowledge.refresh, hurry=False)[1]
        times, waits, right = [], [], 0
        for brand, good, topic in chance.sample(subjects, min(QUESTIONS, len(subjects))):
            asked_at = time.perf_counter()
            match, took = timed(knowledge.match, f"{brand}的{good}{topic}咋弄")
            waits.append(1000 * (time.perf_counter() - asked_at))
            times.append(1000 * took)
            right += match.candidates[0].entry.question.startswith(f"{brand} {good} {topic}")
        figures |= {"p50_ms": np.median(times), "p95_ms": np.percentile(times, 95)}
        figures |= {"clock_p95_ms": np.percentile(waits, 95), "top1": 100 * right / len(times)}
        figures["added_mb"] = (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - peak_before) / 1024
        db.write_now(save_entry, knowledge.entries[0].model_copy(update={"answer": "找谁 找谁"}), "bench")
        figures["edit_s"] = timed(knowledge.refresh)[1]
    return figures


def main(sizes):
    results = {}
    for size in sizes:
        command = [sys.executable, "-m", "tests.bench.knowledge", "--one", str(size)]
        env = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        results[size] = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True, env=env).stdout)
        print(f"{size:7}", *(f"{name} {value:.1f}" for name, value in results[size].items()), sep="  ", flush=True)
    first, last = results[sizes[0]], results[sizes[-1]]
    ratios = (f"{name} x{last[name] / first[name]:.1f}" for name in first if name != "top1")
    print(f"x{sizes[-1] / sizes[0]:.0f} the phrasings:", *ratios, sep="  ")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--one"]:
        print(json.dumps(measure(int(sys.argv[2]))))
    else:
        main([int(size) for size in sys.argv[1:]] or SIZES)
