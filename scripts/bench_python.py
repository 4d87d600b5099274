"""Times the calls of a control loop from Python: python scripts/bench_python.py [cuda|cpu]"""

import sys
import time
from collections.abc import Callable
from statistics import median

import eddyline
import gymnasium


def microseconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return 1e6 * (time.perf_counter() - start)


def main(backend: str = "auto") -> None:
    env = gymnasium.make("eddyline/Cylinder-v0", backend=backend)
    env.reset(seed=0)
    tunnel: eddyline.Tunnel = env.get_wrapper_attr("tunnel")
    flow = 0.0
    calls: dict[str, Callable[[], object]] = {
        "an edit of both jets": lambda: tunnel.set(
            {"opening.top.flow_rate": flow, "opening.bottom.flow_rate": -flow}, ramp=0.02
        ),
        "96 steps": lambda: tunnel.advance(96),
        "a reading of the forces and nine probes": lambda: (
            tunnel.forces("cylinder"),
            tunnel.probes(),
        ),
    }
    times: dict[str, list[float]] = {name: [] for name in calls}
    for i in range(500):
        flow = 1e-4 * (i % 7 - 3)
        for name, call in calls.items():
            times[name].append(microseconds(call))
    print(f"{tunnel.report()['device']}, {tunnel.shape[1]}x{tunnel.shape[0]} cells, medians:")
    for name, each in times.items():
        print(f"{median(each):8.0f} µs  {name}")


if __name__ == "__main__":
    main(*sys.argv[1:])
