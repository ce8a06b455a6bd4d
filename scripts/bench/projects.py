"""CPU time of whole builds, configure step included: wrapped, pinned, and patched by hand."""

import dataclasses
import os
import resource
import statistics
import subprocess
from pathlib import Path

from bench.measure import Bench, heading, row
from real_projects import build, recipes

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "cudashim-projects"

# The edits that a packager would make, and how many times to build each way.
BY_HAND = {
    "fasttext": ("sed -i '1i #include <cstdint>' src/args.cc", 3),
    "yaml-cpp": ("sed -i '1i #include <cstdint>' src/emitterutils.cpp", 3),
    "llama.cpp": ("sed -i 's/ARCHITECTURES \"52;61;70\"/ARCHITECTURES 75/' vendor/llama.cpp/CMakeLists.txt", 1),
    "lightgbm": ("sed -i '1i #include <cstdint>' src/io/json11.cpp; sed -i 's/.6.0.*.7.0. //' CMakeLists.txt", 1),
}


def cpu_seconds(project: recipes.Project, bench: Bench, env: dict[str, str], launcher: list[str]) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    outcome = build.build(project, bench.work, env, launcher, os.cpu_count() or 1)
    if outcome.status != 0:
        raise SystemExit(f"{project.name} failed:\n{outcome.log.read_text()[-3000:]}")
    return used() - before


def compare(bench: Bench, name: str) -> None:
    project, (edits, rounds) = recipes.named(name), BY_HAND[name]
    build.fetch_project(project, CACHE)
    (bench.work / "sources").symlink_to(CACHE / "sources")
    patched = dataclasses.replace(project, build=f"{edits}\n{project.build}")
    env = build.environment("cuda-13.1-full", "gcc-15", bench.work) | {"CUDASHIM_ALLOW": "dropped-arch"}
    run, log, pins = [str(bench.cudashim), "run", "--"], bench.work / "log", bench.work / "pins.toml"

    cpu_seconds(project, bench, env | {"CUDASHIM_LOG": str(log)}, run)
    with pins.open("w") as output:
        subprocess.run(
            [run[0], "report", "--pin", str(log)], cwd=bench.work / "builds" / name, stdout=output, check=True
        )
    ways = [(patched, env, []), (project, env, run), (project, env | {"CUDASHIM_CONFIG": str(pins)}, run)]
    times = [[cpu_seconds(way, bench, settings, launcher) for way, settings, launcher in ways] for _ in range(rounds)]
    by_hand, wrapped, pinned = (statistics.median(column) for column in zip(*times, strict=True))
    row(name, f"{by_hand:.0f} s", f"{wrapped / by_hand:.2f}x", f"{pinned / by_hand:.2f}x")


def run(bench: Bench) -> None:
    heading("Project", "By hand", "Wrapped", "Pinned")
    for name in BY_HAND:
        (bench.work / name).mkdir()
        compare(Bench(bench.programs, bench.work / name), name)
