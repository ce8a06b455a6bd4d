"""The headers of a CUDA release, taken from NVIDIA's own wheels."""

import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from places import CACHE


def headers(release: str, component: str) -> Path:
    """The include folder of one component, fetched on first use.

    `release` is a version of the cuda-toolkit package ("12.9.1") and `component` one of its extras ("cudart", "cccl").
    """
    folder = CACHE / "cudashim-headers" / release / component
    if not folder.exists():
        print(f"fetching {component} {release}", file=sys.stderr)
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as name:
            work = Path(name)
            _download(f"cuda-toolkit=={release}", work / "meta")
            _download(_requirement(next((work / "meta").iterdir()), component), work / "wheel")
            _unpack_headers(next((work / "wheel").iterdir()), work / "include")
            (work / "include").rename(folder)
    return folder


def _download(requirement: str, folder: Path) -> None:
    options = ["--quiet", "--no-deps", "--no-cache-dir", "--only-binary=:all:", "--disable-pip-version-check"]
    subprocess.run([sys.executable, "-m", "pip", "download", *options, "--dest", folder, requirement], check=True)


def _requirement(metapackage: Path, component: str) -> str:
    """The wheel that the release pins for a component, without the wheels that it depends on."""
    with zipfile.ZipFile(metapackage) as wheel:
        metadata = wheel.read(next(name for name in wheel.namelist() if name.endswith("/METADATA"))).decode()
    own_name = "runtime" if component == "cudart" else component
    for line in metadata.splitlines():
        requirement = line.removeprefix("Requires-Dist:").partition(";")[0].strip()
        if line.startswith("Requires-Dist:") and own_name in requirement.partition("=")[0].split("-"):
            return requirement
    raise SystemExit(f"{metapackage.name} has no component {component}")


def _unpack_headers(path: Path, folder: Path) -> None:
    folder.mkdir()
    with zipfile.ZipFile(path) as wheel:
        for member in wheel.namelist():
            _, found, name = member.partition("/include/")
            if found and not member.endswith(("/", ".py")):
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(wheel.read(member))
