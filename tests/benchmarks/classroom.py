"""Thirty visitors on loopback: `python -m tests.benchmarks.classroom [SECONDS]` (Linux)."""

import asyncio
import itertools
import random
import sys
from pathlib import Path

import numpy as np

from facecore import PRESETS
from tests.benchmarks.common import print_table
from tests.benchmarks.visitor import visiting
from tests.browser.driver import serving

SECONDS = min(int(sys.argv[1]), 120) if sys.argv[1:] else 120
SWEEP = "preset=gabor-nmf-svm&split.repeats=10&sweep.x=extractor.rank&sweep.x.values=71-80"
seeds = itertools.count(1)


async def student(server, presets, seconds, every=5):
    async with visiting(server) as visit:
        await visit("", "preset=eigenfaces")
        await asyncio.sleep(random.uniform(0, every))
        times = []
        for _ in range(int(seconds / every)):
            times.append(await visit("", f"preset={random.choice(presets)}&seed={next(seeds)}"))
            await asyncio.sleep(max(0, every - times[-1]))
        return times


async def lesson(server, presets):
    return np.concatenate(
        await asyncio.gather(*(student(server, presets, SECONDS) for _ in range(30)))
    )


async def beside_a_sweep(server):
    async with visiting(server) as visit:
        sweep = asyncio.create_task(visit("sweep", SWEEP))
        times = await student(server, ["eigenfaces"], 20, 0.5)
        assert not sweep.done()
        sweep.cancel()
        return times


def rows(server):
    def row(label, times):
        status = Path(f"/proc/{server.process.pid}/status").read_text()
        now, peak = (int(status.split(key)[1].split()[0]) // 1024 for key in ("VmRSS:", "VmHWM:"))
        median, p95 = np.percentile(times, [50, 95])
        return (
            label,
            f"{1000 * median:.0f}",
            f"{1000 * p95:.0f}",
            f"{p95 / np.median(alone):.1f}x",
            now,
            peak,
        )

    alone = asyncio.run(student(server, ["eigenfaces"], 20, 1))
    yield row("One visitor", alone)
    for run in range(1, 6):
        yield row(f"Thirty, run {run}", asyncio.run(lesson(server, ["eigenfaces"])))
    yield row("Thirty, over all presets", asyncio.run(lesson(server, list(PRESETS))))
    yield row("One, beside another's long sweep", asyncio.run(beside_a_sweep(server)))


if __name__ == "__main__":
    random.seed(0)
    with serving("--host", "127.0.0.1") as server:
        print_table(
            ["Who", "Median ms", "p95 ms", "p95 over a lone median", "MB after", "Peak MB"],
            rows(server),
        )
