import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def numbers_from(example):
    printed = subprocess.check_output(
        [sys.executable, "-B", ROOT / "examples/python" / example], text=True
    )
    return [
        [float(word) for word in re.findall(r"-?\d+\.\d+", line)] for line in printed.splitlines()
    ]


def test_lift_and_drag_rise_with_the_angle():
    lift, drag = zip(*numbers_from("polar.py"), strict=True)
    assert list(lift) == sorted(set(lift)) and list(drag) == sorted(set(drag))
    assert Path("polar.png").exists()


def test_a_slender_ellipse_has_less_drag_than_a_circle():
    (circle,), (slenderness, ellipse) = numbers_from("least_drag.py")
    assert circle == pytest.approx(2.0, rel=0.02)  # Fornberg (1980), at Re 20.
    assert 2 < slenderness < 7 and ellipse < 0.92 * circle


def test_feedback_calms_the_wake():
    (plain_drag, plain_swing), (drag, swing) = numbers_from("calm_wake.py")
    assert drag < 0.98 * plain_drag and swing < 0.7 * plain_swing
