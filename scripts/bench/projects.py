"""CPU time of whole builds, configure step included: wrapped, pinned, and patched by hand."""

import dataclasses
import os
import statistics
import subprocess
from concurrent.futures import ThreadPoolExecutor

from bench.measure import Bench, heading, row
from places import DOWNLOADS
from real_projects import build, recipes

# The edits that a packager would make, and how many times to build each way.
BY_HAND = {
    "fasttext": ("sed -i '1i #include <cstdint>' src/args.cc", 3),
    "yaml-cpp": ("sed -i '1i #include <cstdint>' src/emitterutils.cpp", 3),
    "llama.cpp": ("sed -i 's/ARCHITECTURES \"52;61;70\"/ARCHITECTURES 75/' vendor/llama.cpp/CMakeLists.txt", 1),
    "lightgbm": ("sed -i '1i #include <cstdint>' src/io/json11.cpp; sed -i 's/.6.0.*.7.0. //' CMakeLists.txt", 1),
}


def built(project: recipes.Project, bench: Bench, way: str, env: dict[str, str], jobs: int) -> build.Outcome:
    work = bench.work / way
    if not work.exists():
        work.mkdir()
        (work / "sources").symlink_to(DOWNLOADS / "sources")
    env = build.environment("cuda-13.1-full", "gcc-15", work) | {"CUDASHIM_ALLOW": "dropped-arch"} | env
    outcome = build.build(project, work, env, [] if way == "by-hand" else [str(bench.cudashim), "run", "--"], jobs)
    if outcome.status != 0:
        raise SystemExit(f"{project.name} failed:\n{outcome.log.read_text()[-3000:]}")
    return outcome


def compare(bench: Bench, name: str) -> None:
    project, (edits, rounds) = recipes.named(name), BY_HAND[name]
    build.fetch_project(project, DOWNLOADS)
    log, pins = bench.work / "log", bench.work / "pins.toml"
    logged = built(project, bench, "logged", {"CUDASHIM_LOG": str(log)}, os.cpu_count() or 1)
    with pins.open("w") as output:
        subprocess.run([bench.cudashim, "report", "--pin", log], cwd=logged.tree, stdout=output, check=True)

    patched = dataclasses.replace(project, build=f"{edits}\n{project.build}")
    ways = [(patched, "by-hand", {}), (project, "wrapped", {}), (project, "pinned", {"CUDASHIM_CONFIG": str(pins)})]
    times = []
    # Side by side, because a machine's speed drifts by more over one build than the ways differ.
    with ThreadPoolExecutor(len(ways)) as pool:
        for _ in range(rounds):
            running = [pool.submit(built, recipe, bench, way, env, 1) for recipe, way, env in ways]
            times.append([future.result().cpu_seconds for future in running])
    ratios = (statistics.median(seconds[way] / seconds[0] for seconds in times) for way in (1, 2))
    row(name, f"{statistics.median(seconds[0] for seconds in times):.0f} s", *(f"{ratio:.2f}x" for ratio in ratios))


def run(bench: Bench) -> None:
    heading("Project", "By hand", "Wrapped", "Pinned")
    for name in BY_HAND:
        (bench.work / name).mkdir()
        compare(Bench(bench.programs, bench.work / name), name)
