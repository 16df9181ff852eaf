"""Thirty visitors on loopback (Linux).

    python -m tests.benchmarks.classroom [--seconds 60] [--lessons 6] [--kept 60]

The lessons outlast the time for which a closed tab's state is kept, so memory should level off.
"""

import argparse
import asyncio
import itertools
import random
from collections import defaultdict
from pathlib import Path

import numpy as np

from facecore import PRESETS
from tests.benchmarks.common import print_table
from tests.benchmarks.visitor import visiting
from tests.browser.driver import serving

SWEEP = "preset=gabor-nmf-svm&split.repeats=10&sweep.x=extractor.rank&sweep.x.values=71-80"
QUICK = 1.5  # a method is quick if, alone, it answers within this many times eigenfaces' time
seeds = itertools.count(1)


async def student(server, presets, seconds, every=5):
    """(preset, seconds) for each answer."""
    async with visiting(server) as visit:
        await visit("", "preset=eigenfaces")
        await asyncio.sleep(random.uniform(0, every))
        answers, end = [], asyncio.get_running_loop().time() + seconds
        while asyncio.get_running_loop().time() < end:
            preset = random.choice(presets)
            answers.append((preset, await visit("", f"preset={preset}&seed={next(seeds)}")))
            await asyncio.sleep(max(0, every - answers[-1][1]))
        return answers


async def alone(server):
    """Each preset's median for a lone visitor."""
    times = defaultdict(list)
    async with visiting(server) as visit:
        for preset in list(PRESETS) * 4:
            times[preset].append(await visit("", f"preset={preset}&seed={next(seeds)}"))
    return {preset: np.median(taken[1:]) for preset, taken in times.items()}


async def lesson(server, presets, seconds):
    students = await asyncio.gather(*(student(server, presets, seconds) for _ in range(30)))
    return [answer for answers in students for answer in answers]


async def beside_a_sweep(server, seconds):
    async with visiting(server) as visit:
        sweep = asyncio.create_task(visit("sweep", SWEEP))
        answers = await student(server, ["eigenfaces"], seconds, 0.5)
        assert not sweep.done()
        sweep.cancel()
        return answers


def rows(server, seconds, lessons):
    def row(label, answers):
        status = Path(f"/proc/{server.process.pid}/status").read_text()
        now, peak = (int(status.split(key)[1].split()[0]) // 1024 for key in ("VmRSS:", "VmHWM:"))
        median, p95 = np.percentile([1000 * taken for _, taken in answers], [50, 95])
        ratio = np.percentile([taken / lone[preset] for preset, taken in answers], 95)
        return label, len(answers), f"{median:.0f}", f"{p95:.0f}", f"{ratio:.1f}x", now, peak

    lone = asyncio.run(alone(server))
    quick = [preset for preset in lone if lone[preset] <= QUICK * lone["eigenfaces"]]
    print("Quick methods:", ", ".join(quick))
    yield row("One visitor, quick methods", [(preset, lone[preset]) for preset in quick])
    yield row("Thirty, on eigenfaces", asyncio.run(lesson(server, ["eigenfaces"], seconds)))
    for number in range(1, lessons + 1):
        answers = asyncio.run(lesson(server, list(PRESETS), seconds))
        yield row(f"All presets, lesson {number}: quick", [a for a in answers if a[0] in quick])
        yield row(
            f"All presets, lesson {number}: others", [a for a in answers if a[0] not in quick]
        )
    yield row("One, beside another's long sweep", asyncio.run(beside_a_sweep(server, 5)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--seconds", type=int, default=60, help="the length of a lesson")
    parser.add_argument("--lessons", type=int, default=6)
    parser.add_argument("--kept", type=int, default=60, help="seconds for a closed tab's state")
    args = parser.parse_args()
    random.seed(0)
    settings = {"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": str(args.kept)}
    with serving("--host", "127.0.0.1", env=settings) as server:
        print_table(
            ["Who", "Answers", "Median ms", "p95 ms", "p95 over alone", "MB after", "Peak MB"],
            rows(server, args.seconds, args.lessons),
        )
