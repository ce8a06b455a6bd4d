"""The declarations of one CUDA release, apart from CCCL's."""

from pathlib import Path

from header_diff.compare import Release
from header_diff.declarations import AS_NVCC, Declaration, declarations
from header_diff.wheels import headers

LIBRARIES = ["cublas", "cufft", "curand", "cusolver", "cusparse", "npp", "nvjpeg", "profiler"]
# Headers that only moved from one wheel to another. CL/ is Khronos's.
ELSEWHERE = ("CL/", "fatbinary_section.h", "nvPTXCompiler.h", "nvvm.h")
# Headers that cannot be read together with their successors, which declare the same names or nearly.
SUPERSEDED = ("cublas.h", "nvToolsExt")


def release(version: str) -> Release:
    major, minor, _ = version.split(".")
    runtime = [headers(version, name) for name in ("cudart", "nvcc" if int(major) < 13 else "crt", "nvtx", "nvrtc")]
    libraries = [headers(version, name) for name in LIBRARIES]
    cccl = [f"-isystem{headers(version, 'cccl') / folder}" for folder in ("", "cccl")]
    as_nvcc = [*AS_NVCC, f"-D__CUDACC_VER_MAJOR__={major}", f"-D__CUDACC_VER_MINOR__={minor}", "-D_CG_ABI_EXPERIMENTAL"]

    found = declarations(["cuda_runtime.h", "cuda.h", *_readable(runtime)], runtime, [*as_nvcc, *cccl])
    # cuda_runtime.h keeps some old signatures as overloads, which C does not get.
    for name, declared in declarations(["cuda_runtime_api.h"], runtime, []).items():
        if declared.kind == "function" and name in found:
            found[name].shapes = found[name].shapes | {f"in C: {shape}" for shape in declared.shapes}
    found |= declarations(_readable(libraries), libraries, [*(f"-isystem{folder}" for folder in runtime), *cccl])
    nvtx2 = [name for name in _entry_headers(runtime) if name.startswith("nvToolsExt")]
    found = declarations(nvtx2, runtime, []) | found
    found |= {name: Declaration("header", name) for name in _entry_headers(runtime + libraries)}
    return {name: declared for name, declared in found.items() if not declared.header.startswith(ELSEWHERE)}


def _entry_headers(folders: list[Path]) -> list[str]:
    patterns = ("*.h", "cooperative_groups/*.h", "nvtx3/*.h")
    return [str(path.relative_to(folder)) for folder in folders for p in patterns for path in sorted(folder.glob(p))]


def _readable(folders: list[Path]) -> list[str]:
    return [name for name in _entry_headers(folders) if not name.startswith(ELSEWHERE + SUPERSEDED)]
