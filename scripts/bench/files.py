"""CPU time of single files, wrapped against the same file repaired by hand."""

from pathlib import Path

from bench.measure import Bench, Call, heading, row
from places import DOWNLOADS, toolchain
from real_projects import build, recipes

ROUNDS = 11
# Enough to tell 1.02x from noise.
KERNEL_ROUNDS = 101

FIVE_REPAIRS = """\
#include <cub/block/block_reduce.cuh>
#include <thrust/functional.h>
struct Twice : thrust::unary_function<int, int> { __device__ int operator()(int x) const { return 2 * x; } };
__global__ void total(int* p) {
  using Reduce = cub::BlockReduce<int, 64>;
  __shared__ Reduce::TempStorage scratch;
  *p = Reduce(scratch).Reduce(Twice()(p[threadIdx.x]), cub::Sum());
}
std::bitset<8> launch(int* p) {
  cudaMemPrefetchAsync(p, 256, 0, nullptr);
  total<<<1, 64>>>(p);
  return cudaThreadSynchronize();
}
"""
BY_HAND = {
    "#include <thrust/functional.h>": "#include <thrust/functional.h>\n#include <bitset>",
    " : thrust::unary_function<int, int>": "",
    "cub::Sum()": "cuda::std::plus<>()",
    "256, 0, nullptr": "256, {cudaMemLocationTypeDevice, 0}, 0, nullptr",
    "cudaThreadSynchronize": "cudaDeviceSynchronize",
}
KERNEL = "__global__ void scale(float* p) { p[threadIdx.x] *= 2.0f; }\n"


def compare(
    bench: Bench, name: str, wrapped: list[str], by_hand: list[str], stops: str = "", rounds: int = ROUNDS
) -> None:
    """With the flag `stops`, the bare compiler ends at its first error: no repair can cost less than that."""
    calls = {
        "hand": Call(by_hand),
        "wrapped": Call([bench.cudashim, *wrapped], {"CUDASHIM_ALLOW": "dropped-arch"}),
        "bare": Call([*wrapped, *stops.split()], passes=False),
    }
    cpu = {way: cost.cpu for way, cost in bench.medians(calls, rounds).items()}
    floor = f"{1 + cpu['bare'] / cpu['hand']:.2f}x" if stops else ""
    row(name, f"{cpu['hand']:.2f} s", f"{cpu['wrapped'] / cpu['hand']:.2f}x", floor)


def lost_include(bench: Bench, project: str, file: str, flags: list[str]) -> None:
    build.fetch_project(recipes.named(project), DOWNLOADS)
    tree = DOWNLOADS / "sources" / project
    source = tree / file
    patched = bench.write(source.name, "#include <cstdint>\n" + source.read_text())
    words = [str(toolchain("--compiler", "gcc-15")), *flags, f"-I{tree}/include", f"-I{source.parent}", "-c"]
    name = f"{project}'s `{source.name}`, one repair"
    compare(bench, name, [*words, str(source)], [*words, str(patched)], "-Wfatal-errors")


def mended_math_headers(bench: Bench, toolkit: Path) -> Path:
    """What distributions do: a copy of the toolkit's headers in which the clashing declarations agree with glibc's."""
    source, copy = toolkit / "targets/x86_64-linux/include", bench.work / "mended"
    bench.once(Call(["/bin/cp", "-rs", source, copy]))
    header = copy / "crt/math_functions.h"
    text = header.read_text()
    for name, kind in [("sinpi", "double"), ("sinpif", "float"), ("cospi", "double"), ("cospif", "float")]:
        text = text.replace(f" {name}({kind} x);", f" {name}({kind} x) noexcept(true);")
    header.unlink()
    header.write_text(text)
    return copy


def run(bench: Bench) -> None:
    heading("One file", "By hand", "Wrapped", "Floor")
    lost_include(bench, "fasttext", "src/args.cc", ["-std=c++14", "-O3"])
    lost_include(bench, "yaml-cpp", "src/emitterutils.cpp", ["-O2"])

    host = ["-ccbin", str(toolchain("--compiler", "gcc-12")), "-c"]
    new, old = ([str(toolchain("--compiler", name)), *host] for name in ("cuda-13.1", "cuda-12.9"))
    patched = FIVE_REPAIRS
    for before, after in BY_HAND.items():
        patched = patched.replace(before, after)
    five, by_hand = str(bench.write("five.cu", FIVE_REPAIRS)), str(bench.write("patched.cu", patched))
    compare(bench, "five different repairs", [*new, five], [*new, by_hand])

    kernel = str(bench.write("kernel.cu", KERNEL))
    dropped, supported = ([*new, f"-arch={arch}", kernel] for arch in ("sm_52", "sm_75"))
    compare(bench, "a one-line kernel, dropped architecture", dropped, supported, rounds=KERNEL_ROUNDS)
    glibc = [*old, "-arch=sm_80", f"-Xcompiler=--sysroot={toolchain('glibc-2.41')}", kernel]
    mended = mended_math_headers(bench, toolchain("cuda-12.9"))
    compare(bench, "a one-line kernel, glibc clash", glibc, [*glibc, f"-I{mended}"], rounds=KERNEL_ROUNDS)
