#!/usr/bin/env python3
"""Times lbmpy's D2Q9 kernels and `eddyline bench` in one run, on the same grid.

lbmpy gets every advantage: FP32, one relaxation time, no boundaries and no diagnostics, and the
best of its streaming patterns and of some code-generation options. It needs lbmpy and py-cpuinfo
from PyPI, and CuPy for a GPU.
"""

import argparse
import itertools
import json
import os
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import import_module, metadata
from pathlib import Path

import lbmpy
import pystencils
from lbmpy.advanced_streaming import get_timesteps, is_inplace

ALIGNMENT = 32  # In cells. Each row's first inner cell starts a cache line.


@dataclass(frozen=True)
class Variant:
    pattern: str
    option: str


def variants(backend: str) -> Iterator[Variant]:
    options = ["128", "256"] if backend == "cuda" else ["compiler", "simd", "nontemporal"]
    for pattern, option in itertools.product(["pull", "aa", "esotwist", "esopull"], options):
        if option != "nontemporal" or pattern == "pull":
            yield Variant(pattern, option)


def kernel_config(backend: str, variant: Variant) -> pystencils.CreateKernelConfig:
    config = pystencils.CreateKernelConfig(default_dtype="float32")
    if backend == "cuda":
        config.target = pystencils.Target.CUDA
        config.gpu.default_block_size = (int(variant.option), 1, 1)
        return config
    config.target = pystencils.Target.auto_cpu()
    config.cpu.openmp.enable = True
    if variant.option != "compiler":
        config.cpu.vectorize.enable = True
        config.cpu.vectorize.assume_inner_stride_one = True
        config.cpu.vectorize.assume_aligned = variant.option == "nontemporal"
        config.cpu.vectorize.use_nontemporal_stores = variant.option == "nontemporal"
    return config


def make_two_steps(backend: str, variant: Variant, nx: int, ny: int) -> Callable[[], None]:
    arrays = import_module("cupy" if backend == "cuda" else "numpy")
    pitch = (nx + 2 + ALIGNMENT) // ALIGNMENT * ALIGNMENT
    count = 9 * (ny + 2) * pitch
    fields = []
    for _ in range(1 if is_inplace(variant.pattern) else 2):
        flat = arrays.full(count + ALIGNMENT, 1e-3, dtype="float32")
        address = flat.data.ptr if backend == "cuda" else flat.ctypes.data
        start = (-(address // 4) - 1) % ALIGNMENT
        fields.append(flat[start : start + count].reshape(9, ny + 2, pitch).T[: nx + 2])
    symbolic = pystencils.Field.create_from_numpy_array("src", fields[0], index_dimensions=1)
    kernels = [
        lbmpy.create_lb_function(
            lbm_config=lbmpy.LBMConfig(
                relaxation_rate=1.8, streaming_pattern=variant.pattern, timestep=timestep
            ),
            lbm_optimisation=lbmpy.LBMOptimisation(cse_global=True, symbolic_field=symbolic),
            config=kernel_config(backend, variant),
        )
        for timestep in get_timesteps(variant.pattern)
    ]

    def two_steps() -> None:
        if len(fields) == 1:
            for kernel in kernels:
                kernel(src=fields[0])
        else:
            kernels[0](src=fields[0], dst=fields[1])
            kernels[0](src=fields[1], dst=fields[0])

    return two_steps


def time_lbmpy(backend: str, variant: Variant, nx: int, ny: int, seconds: float) -> float:
    """MLUPS, the median of five timings."""
    two_steps = make_two_steps(backend, variant, nx, ny)
    batch = 8 if backend == "cuda" else 1
    rates = []
    for _ in range(6):
        start, steps = time.perf_counter(), 0
        while time.perf_counter() - start < seconds / 5:
            for _ in range(batch):
                two_steps()
            if backend == "cuda":
                import_module("cupy").cuda.Device().synchronize()
            steps += 2 * batch
        rates.append(nx * ny * steps / (time.perf_counter() - start) / 1e6)
    return statistics.median(rates[1:])


def time_eddyline(program: Path, backend: str, nx: int, ny: int, seconds: float) -> float:
    """MLUPS of the tiled scheme with BGK, on a real tunnel with its diagnostics on."""
    command = [str(program.absolute()), "bench", "lattice", "--json", "--backend", backend]
    command += ["--seconds", str(seconds), "--set", f"domain.cells=[{nx},{ny}]"]
    report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return next(
        float(case["mlups"])
        for case in report["cases"]
        if (case["scheme"], case["collision"]) == ("tiled", "bgk")
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("backend", choices=["cpu", "cuda"])
    parser.add_argument("--cells", type=int, nargs=2, metavar=("NX", "NY"))
    parser.add_argument("--seconds", type=float, default=1.0, help="for each timing")
    parser.add_argument(
        "--program", type=Path, default=Path(__file__).parents[1] / "build/eddyline"
    )
    asked = parser.parse_args()
    nx, ny = asked.cells or ((8192, 8192) if asked.backend == "cuda" else (4096, 2048))
    cores = len(os.sched_getaffinity(0))
    print(f"lbmpy {metadata.version('lbmpy')}, {nx}x{ny}, {asked.backend}, {cores} cores; MLUPS")
    best = 0.0
    for variant in variants(asked.backend):
        rate = time_lbmpy(asked.backend, variant, nx, ny, asked.seconds)
        print(f"  {variant.pattern:<10}{variant.option:<13}{rate:>9.0f}", flush=True)
        best = max(best, rate)
    ours = time_eddyline(asked.program, asked.backend, nx, ny, asked.seconds)
    print(f"  {'eddyline':<23}{ours:>9.0f}, {ours / best:.2f} times lbmpy's best")


if __name__ == "__main__":
    main()
