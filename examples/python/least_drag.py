"""Which ellipse has the least drag at Re 20, among those with the area of one circle?"""

from functools import cache

import eddyline
import numpy as np
from scipy.optimize import minimize_scalar


@cache
def drag(slenderness: float) -> float:
    angle = np.linspace(0, 2 * np.pi, 120, endpoint=False)
    axes = 0.5 * np.array([slenderness**0.5, slenderness**-0.5])
    outline = [3, 2] + axes * np.column_stack([np.cos(angle), np.sin(angle)])
    tunnel = eddyline.Tunnel(
        {
            "domain": {"size": [8, 4], "cells": [160, 80]},
            "fluid": {"reynolds": 20},
            "reference": {"length": 1},
            "body": [{"name": "ellipse", "points": outline}],
        }
    )
    tunnel.run()
    return tunnel.forces("ellipse").cd.last


best = minimize_scalar(drag, bounds=(1, 8), options={"xatol": 0.5})
print(f"a circle has cd {drag(1):.3f}")
print(f"an ellipse {best.x:.1f} times as long as it is wide has cd {best.fun:.3f}")
