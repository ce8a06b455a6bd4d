"""Our own time and memory when a compiler fails with a great deal of output."""

import subprocess

from bench.measure import Bench, Call, heading, row
from places import toolchain

# Real output of each shape is captured once, then replayed by a script.
SOURCES = {
    "template errors": "#include <algorithm>\n#include <list>\n#include <string>\n"
    + "".join(
        f"struct S{n} {{}}; void f{n}(std::list<S{n}> l) {{ std::sort(l.begin(), l.end()); }}\n" for n in range(40)
    ),
    "undeclared names": "#include <string>\n" + "".join(f"int f{n}() {{ return unknown{n}; }}\n" for n in range(2000)),
    "warnings, then an error": "".join(f"int f{n}(int unused) {{ return 0; }}\n" for n in range(2000)),
}


def run(bench: Bench) -> None:
    real = toolchain("--compiler", "gcc-12")
    script = (
        f'#!/bin/sh\ncase "$*" in *-dM*) exec {real} "$@";; esac\nfor n in $(seq "$TIMES"); do cat "$TEXT"; done >&2\n'
    )
    fake = bench.write("bin/g++", script + "echo 'a.cpp:1:1: error: expected unqualified-id' >&2\nexit 1\n")
    fake.chmod(0o755)
    heading("A failure with", "1 MB", "10 MB", "Peak memory at 1 GB")
    for name, source in SOURCES.items():
        bench.write("a.cpp", source)
        words = [str(real), "-Wunused-parameter", "-c", "a.cpp"]
        text = subprocess.run(words, cwd=bench.work, env=bench.environment(), capture_output=True, text=True).stderr
        megabyte = bench.write("text", (text * (1 + 1_000_000 // len(text)))[:1_000_000].rpartition("\n")[0] + "\n")

        def call(times: int, wrapped: bool, text: str = str(megabyte)) -> Call:
            words = [*([bench.cudashim] if wrapped else []), fake, "-c", "a.cpp"]
            return Call([str(word) for word in words], {"TIMES": str(times), "TEXT": text}, passes=False)

        cells = []
        for times in (1, 10):
            costs = bench.medians({"bare": call(times, False), "wrapped": call(times, True)}, 21)
            cells.append(f"{(costs['wrapped'].wall - costs['bare'].wall) * 1000:.0f} ms")
        row(name, *cells, f"{bench.peak_megabytes(call(1000, True)):.0f} MB")
