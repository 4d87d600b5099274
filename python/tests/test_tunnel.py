import csv
import gc
import json
import os
import signal
import subprocess
import threading
import tomllib
from pathlib import Path

import eddyline
import numpy as np
import pytest
from matplotlib.image import imread

BOX = {
    "domain": {"size": [1, 1], "cells": [64, 64]},
    "edges": {"left": "periodic", "bottom": "periodic"},
    "fluid": {"viscosity": 0.01},
}


def bits(tunnel):
    return tunnel.report()["state_hash"]


def test_it_reports_what_the_command_does(tunnel, backend):
    tunnel.advance(np.int64(200))
    tunnel.advance(300.0)
    words = "run cylinder --set domain.cells=[128,64] --set fluid.reynolds=40 --steps 500 --json"
    command = [os.environ["EDDYLINE_PROGRAM"], *words.split(), "--backend", backend]
    printed = json.loads(subprocess.check_output([*command, "--save", "a.csv"]))
    report = tunnel.report()
    assert report.keys() == printed.keys()
    for key in ["steps", "time", "state_hash", "bodies", "totals", "levels"]:
        assert report[key] == printed[key]
    assert tunnel.forces("cylinder").cd.mean == printed["bodies"]["cylinder"]["cd"]["mean"]

    headings, *rows = csv.reader(Path("a.csv").read_text().splitlines())
    history = tunnel.history()
    assert list(history) == headings
    assert history["body.cylinder.cd"].tolist() == [float(row[1]) for row in rows]


def test_a_channel_with_nothing_set_but_the_physics_settles_to_poiseuille_flow(backend):
    scene = {
        "domain": {"size": np.array([0.01, 0.01])},
        "edges": {"left": "periodic"},
        "fluid": {"material": "water", "acceleration": (np.float32(2**-13), 0)},
    }
    tunnel = eddyline.Tunnel(scene, backend=backend)
    tunnel.run()
    y = tunnel.centres()[1]
    exact = 2**-13 * y * (0.01 - y) / (2 * 1.004e-6)
    assert tunnel.settled and tunnel.report()["status"] == "converged"
    assert abs(tunnel.field("velocity")[..., 0] - exact).max() < 0.01 * exact.max()


@pytest.mark.parametrize("speed", [1e-2, 1, 30])
def test_a_vortex_from_arrays_decays_at_the_exact_rate(backend, speed):
    tunnel = eddyline.Tunnel(BOX, {"fluid.viscosity": 0.01 * speed}, backend=backend)
    x, y = (2 * np.pi * each for each in tunnel.centres())
    start = speed * np.stack([np.sin(x) * np.cos(y), -np.cos(x) * np.sin(y)], axis=-1)
    tunnel.reset(velocity=start)
    pressure = speed**2 / 4 * (np.cos(2 * x) + np.cos(2 * y))
    assert abs(tunnel.field("pressure") - pressure).max() < 0.02 * speed**2
    tunnel.advance_to(0.5 / speed)
    exact = start * np.exp(-8 * np.pi**2 * 0.01 * speed * tunnel.time)
    assert abs(tunnel.field("velocity") - exact).max() < 0.01 * speed


def test_heat_and_dye_start_from_arrays(backend):
    tunnel = eddyline.Tunnel(BOX | {"heat": {"prandtl": 1}, "dye": {"schmidt": 2}}, backend=backend)
    wave = np.sin(2 * np.pi * tunnel.centres()[0])
    tunnel.reset(temperature=30 + wave, dye=0.5 + 0.5 * wave)
    tunnel.advance_to(1)
    decay = np.exp(-4 * np.pi**2 * 0.01 * tunnel.time)
    assert tunnel.field("temperature") == pytest.approx(30 + wave * decay, abs=5e-3)
    assert tunnel.field("dye") == pytest.approx(0.5 + 0.5 * wave * decay**0.5, abs=5e-3)


def test_an_edit_arrives_after_its_ramp(backend):
    channel = {"domain": {"size": [1, 1], "cells": [16, 16]}, "edges": {"left": "inlet"}}

    def inflow_after(seconds, ramp):
        tunnel = eddyline.Tunnel(channel, {"fluid.viscosity": 0.05}, backend=backend)
        tunnel.set({"edges.left.speed": 1.5}, ramp=ramp)
        tunnel.advance_to(seconds)
        return tunnel.report()["edges"]["left"]["flow_rate"]["last"]

    assert inflow_after(0.01, 0) == pytest.approx(1.5, rel=1e-3)
    assert inflow_after(2, 4) == pytest.approx(1.25, rel=1e-2)
    assert inflow_after(0.01, None) == pytest.approx(1, rel=1e-2)


@pytest.mark.parametrize("keys", [{"body.cylinder.spin": 4.0}, {"edges.left.speed": 1.5}])
def test_a_quick_edit_is_the_same_as_any_other(backend, small, keys):
    quick, slow = (eddyline.Tunnel("cylinder", small, backend=backend) for _ in range(2))
    quick.set(keys)
    slow.set(keys | {"view.clock": False})
    for tunnel in quick, slow:
        tunnel.advance(200)
    assert bits(quick) == bits(slow)
    assert quick.forces("cylinder") == slow.forces("cylinder")


def test_bodies_come_from_points_and_masks_and_are_saved(tunnel, backend):
    x, y = tunnel.centres()
    before = tunnel.field("solid")
    ring = (abs(np.hypot(x - 1.4, y - 0.6) - 0.2) < 0.05) | ((x > 1.8) & (y < 0.1))
    tunnel.add_body(name="ring", mask=ring)
    assert ((tunnel.field("solid") - before) == ring).all()
    tunnel.add_body(name="wedge", points=np.array([[1, 0.1], [1.2, 0.1], [1.2, 0.3]]))
    tunnel.advance(100)
    assert tunnel.forces("wedge").cd.last > 0
    for file in ["a.toml", "a.ckpt"]:
        tunnel.save(Path(file))
        assert (
            eddyline.Tunnel(Path(file), backend=backend).field("solid") == tunnel.field("solid")
        ).all()
    tunnel.remove_body("ring")
    tunnel.remove_body("wedge")
    assert (tunnel.field("solid") == before).all()
    scene = {"domain": {"size": [2, 1], "cells": [128, 64]}, "body": [{"mask": ring}]}
    assert (eddyline.Tunnel(scene, backend=backend).field("solid") == ring).all()


def test_text_stays_text(tunnel):
    caption = 'a "b" \\ \n[fluid]\nreynolds = 1 µ \x7f'
    tunnel.set({"view.caption": caption})
    tunnel.save("a.toml")
    assert tomllib.loads(Path("a.toml").read_text())["view"]["caption"] == caption
    assert tunnel.report()["reynolds"] == 40


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda t: t.set({"fluid.reynolds": -1}), "greater than zero"),
        (lambda t: t.set({"body.cylinder.spin": 1, "fluid.colour": 1}), "unknown key"),
        (lambda t: t.set({"body.cylinder.spin": float("nan")}), "spin"),
        (lambda t: t.set({"body.cylinder.spin": None}), "cannot hold None"),
        (lambda t: t.set({"body.cylinder.spin": 1}, ramp=-1), "ramp"),
        (lambda t: t.set("fluid.reynolds=3"), "dict"),
        (lambda t: t.add_body(name="cylinder", shape="circle", center=[1, 1], radius=1), "name"),
        (lambda t: t.add_body(mask=np.zeros((4, 8), bool)), "no solid cell"),
        (lambda t: t.add_body(mask=np.full((4, 8), 0.5)), "True and False"),
        (lambda t: t.remove_body("wing"), "no body named"),
        (lambda t: t.forces("wing"), "it has cylinder"),
        (lambda t: t.field("heat"), "no field named"),
        (lambda t: t.flow_at(9, 0), "outside"),
        (lambda t: t.advance(-1), "whole number"),
        (lambda t: t.advance(1.5), "whole number"),
        (lambda t: t.advance_to(float("inf")), "finite"),
        (lambda t: t.reset(velocity=np.zeros((128, 64, 2))), "shape"),
        (lambda t: t.reset(velocity=np.full((64, 128, 2), np.nan)), "not finite"),
        (lambda t: t.reset(dye=np.zeros((64, 128))), r"\[dye\]"),
        (lambda t: t.save("a.mp4"), "one instant"),
        (lambda t: t.save("a.doc"), "ending"),
        (lambda t: t.save("a.png", pixels=(0, 9)), "from 2"),
        (lambda t: t.save("no/folder.npz"), "folder"),
        (lambda t: t.restore(eddyline.Tunnel(BOX).snapshot()), "another grid"),
        (lambda t: eddyline.Tunnel("nothing"), "no such"),
        (lambda t: eddyline.Tunnel("cylinder", backend="gpu"), "auto, cuda, cpu"),
        (lambda t: eddyline.Batch("cavity", [{}, {"fluid.reynolds": 0}]), "case 1"),
        (lambda t: eddyline.Batch("cavity", []), "at least one"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(tunnel, call, message):
    tunnel.advance(16)
    before = bits(tunnel)
    with pytest.raises(eddyline.InputError, match=message):
        call(tunnel)
    assert (bits(tunnel), tunnel.steps) == (before, 16)


def test_an_array_outlives_its_tunnel(backend, small):
    tunnel = eddyline.Tunnel("cylinder", small, backend=backend)
    host, device = tunnel.field("velocity"), tunnel.field("velocity", device=True)
    assert host.shape == (64, 128, 2) and tunnel.field("pressure").shape == (64, 128)
    x, y = tunnel.centres()
    assert host[20, 90] == pytest.approx(tunnel.flow_at(x[20, 90], y[20, 90])[:2], abs=1e-6)
    copy = host.copy()
    tunnel.set({"domain.cells": [64, 32]})
    tunnel.advance(10)
    del tunnel
    gc.collect()
    assert (host == copy).all()
    assert device.__dlpack_device__()[0] == {"cpu": 1, "cuda": 2}[backend]
    assert backend == "cuda" or (np.from_dlpack(device) == copy).all()


def test_it_saves_each_kind_of_file_but_not_over_its_own_scene(tunnel):
    tunnel.advance(20)
    for ending in ["vti", "vtm", "npz", "csv", "lines.csv", "surface.csv", "toml"]:
        tunnel.save(f"a.{ending}")
        assert Path(f"a.{ending}").stat().st_size > 0
    assert (np.load("a.npz")["pressure"] == tunnel.field("pressure")).all()
    with pytest.raises(eddyline.InputError):
        eddyline.Tunnel("a.toml").save("./a.toml")


def test_it_is_a_picture_in_a_notebook(tunnel):
    tunnel.advance(500)
    tunnel.save("a.png", pixels=(200, 100))
    assert imread("a.png").shape[:2] == (100, 200) and imread("a.png").std() > 0.01
    assert tunnel._repr_png_().startswith(b"\x89PNG")


def test_a_warning_comes_once_and_points_at_the_caller(backend, recwarn):
    with pytest.warns(eddyline.FlowWarning, match="Blockage") as caught:
        tunnel = eddyline.Tunnel("cylinder", {"domain.surroundings": "closed"}, backend=backend)
    assert caught[0].filename == __file__
    tunnel.advance(8)
    assert not recwarn.list


def test_a_blow_up_raises_and_a_snapshot_mends_it(tunnel):
    tunnel.advance(100)
    good, before = tunnel.snapshot(), bits(tunnel)
    tunnel.set({"fluid.reynolds": 1e9, "lattice.collision": "bgk", "lattice.smagorinsky": 0})
    with pytest.raises(eddyline.Diverged, match="diverged"):
        tunnel.advance(100_000)
    assert tunnel.diverged and tunnel.report()["status"] == "diverged"
    tunnel.restore(good)
    assert not tunnel.diverged and bits(tunnel) == before


def test_other_threads_run_and_ctrl_c_stops_it_where_it_can_go_on(tunnel, backend, small):
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        tunnel.advance(10**12)
    tunnel.advance(24)
    whole = eddyline.Tunnel("cylinder", small, backend=backend)
    whole.advance(tunnel.steps)
    assert bits(whole) == bits(tunnel)


def test_it_shows_its_progress_on_request(tunnel, capsys):
    shares = []
    tunnel.advance(3000, progress=shares.append)
    assert shares == sorted(shares) and 0 < shares[0] < shares[-1] == 1
    assert capsys.readouterr().err == ""
    tunnel.advance(8, progress=True)
    assert "100%" in capsys.readouterr().err


def test_a_batch_has_the_bits_of_each_alone_and_outlives_a_blow_up(backend, small):
    cases = [small | {"fluid.reynolds": re} for re in (20, 60)]
    cases += [
        small | {"lattice.speed": 0.9},
        small | {"body.cylinder.free": ["y"], "heat.prandtl": 1},
    ]
    batch = eddyline.Batch("cylinder", cases, backend=backend)
    with pytest.warns(eddyline.FlowWarning, match="Case 2: .*diverged"):
        batch.advance(1000)
    batch[0].set({"body.cylinder.spin": 3})
    batch.advance(101)
    assert [tunnel.diverged for tunnel in batch] == [False, False, True, False]
    tunnels = list(batch)
    del batch
    for i in (0, 1, 3):
        alone = eddyline.Tunnel("cylinder", cases[i], backend=backend)
        alone.advance(1000)
        alone.set({"body.cylinder.spin": 3} if i == 0 else {})
        alone.advance(101)
        assert bits(alone) == bits(tunnels[i])
