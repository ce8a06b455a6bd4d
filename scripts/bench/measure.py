"""Running commands in turn, so that drift in the machine's speed falls on all of them alike."""

import os
import random
import statistics
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Call:
    words: Sequence[str | Path]
    env: dict[str, str] = field(default_factory=dict)
    passes: bool = True


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float


@dataclass(frozen=True)
class Bench:
    programs: Path
    work: Path

    @property
    def cudashim(self) -> Path:
        return self.programs / "cudashim"

    def environment(self) -> dict[str, str]:
        return {"PATH": "/usr/local/bin:/usr/bin:/bin", "HOME": str(self.work), "LC_ALL": "C"}

    def write(self, name: str, text: str) -> Path:
        path = self.work / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def once(self, call: Call) -> Cost:
        words, env = [str(word) for word in call.words], self.environment() | call.env
        silence = [(os.POSIX_SPAWN_OPEN, number, os.devnull, os.O_WRONLY, 0) for number in (1, 2)]
        start = time.perf_counter()
        _, status, usage = os.wait4(os.posix_spawn(words[0], words, env, file_actions=silence), 0)
        wall = time.perf_counter() - start
        if (status == 0) != call.passes:
            raise SystemExit(f"unexpected status {status} from {' '.join(words)[:300]}")
        return Cost(wall, usage.ru_utime + usage.ru_stime)

    def medians(self, calls: dict[str, Call], rounds: int) -> dict[str, Cost]:
        os.chdir(self.work)
        costs: dict[str, list[Cost]] = {name: [] for name in calls}
        shuffle = random.Random(1)
        for _ in range(rounds):
            for name in shuffle.sample(sorted(calls), len(calls)):
                costs[name].append(self.once(calls[name]))
        return {
            name: Cost(statistics.median(cost.wall for cost in runs), statistics.median(cost.cpu for cost in runs))
            for name, runs in costs.items()
        }

    def peak_megabytes(self, call: Call) -> float:
        """GNU time is small, so the figure does not start from this script's own size."""
        report = self.work / "peak"
        self.once(Call(["/usr/bin/time", "-q", "-f", "%M", "-o", report, *call.words], call.env, call.passes))
        return int(report.read_text()) / 1024


def heading(*columns: str) -> None:
    print()
    row(*columns)
    row(*("---" for _ in columns))


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)
