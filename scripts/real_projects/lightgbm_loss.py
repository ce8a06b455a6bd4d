"""Trains on the GPU with each given lib_lightgbm.so, and fails unless all reach the same losses.

usage: python3 lightgbm_loss.py LIBRARY...
"""

import ctypes
import math
import random
import subprocess
import sys

ROWS, COLUMNS, ROUNDS = 50_000, 20, 50
OBJECTIVES = ("regression", "binary")
FLOAT32 = 0
# The GPU adds gradients up in no fixed order.
TOLERANCE = 1e-6


def training_loss(path: str, objective: str) -> float:
    library = ctypes.CDLL(path)
    library.LGBM_GetLastError.restype = ctypes.c_char_p

    def call(function: str, *arguments: object) -> None:
        if getattr(library, f"LGBM_{function}")(*arguments):
            sys.exit(library.LGBM_GetLastError().decode())

    numbers = random.Random(1)
    rows = [[numbers.gauss(0, 1) for _ in range(COLUMNS)] for _ in range(ROWS)]
    targets = [row[0] * row[1] + math.sin(3 * row[2]) + row[3] + numbers.gauss(0, 0.3) for row in rows]
    labels = (ctypes.c_float * ROWS)(*(float(target > 0) if objective == "binary" else target for target in targets))
    matrix = (ctypes.c_float * (ROWS * COLUMNS))(*(value for row in rows for value in row))

    settings = f"objective={objective} device_type=cuda is_provide_training_metric=true seed=1 verbosity=-1".encode()
    dataset, booster, count, loss = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_int(), ctypes.c_double()
    call("DatasetCreateFromMat", matrix, FLOAT32, ROWS, COLUMNS, 1, settings, None, ctypes.byref(dataset))
    call("DatasetSetField", dataset, b"label", labels, ROWS, FLOAT32)
    call("BoosterCreate", dataset, settings, ctypes.byref(booster))
    for _ in range(ROUNDS):
        call("BoosterUpdateOneIter", booster, ctypes.byref(count))
    call("BoosterGetEval", booster, 0, ctypes.byref(count), ctypes.byref(loss))
    return loss.value


def main(words: list[str]) -> int:
    if words[:1] == ["--one"]:
        print(training_loss(*words[1:]))
        return 0
    if len(words) < 2:
        sys.exit(__doc__)
    agree = True
    for objective in OBJECTIVES:
        # One process each: the libraries export the same symbols.
        commands = [[sys.executable, __file__, "--one", path, objective] for path in words]
        losses = [float(subprocess.check_output(command).split()[-1]) for command in commands]
        print(objective, *losses)
        agree &= all(math.isclose(loss, losses[0], rel_tol=TOLERANCE) for loss in losses)
    return int(not agree)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
