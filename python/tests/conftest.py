import eddyline
import pytest


@pytest.fixture(params=["cpu", "cuda"])
def backend(request):
    try:
        eddyline.GaussSeidel([[1.0]], backend=request.param)
    except eddyline.InputError as error:
        pytest.skip(str(error))
    return request.param


@pytest.fixture
def small():
    return {"domain.cells": [128, 64], "fluid.reynolds": 40}


@pytest.fixture
def tunnel(backend, small):
    return eddyline.Tunnel("cylinder", small, backend=backend)


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
