import eddyline
import numpy as np
import pytest
import scipy.sparse
from scipy.sparse.linalg import spsolve, spsolve_triangular


def random_matrix(rows):
    off = scipy.sparse.random_array((rows, rows), density=0.05, rng=1)
    return (off + off.T + 12 * scipy.sparse.eye_array(rows)).tocsr()


@pytest.mark.parametrize(
    ("sides", "wave", "waves"),
    [("dirichlet", np.sin, 1), ("neumann", np.cos, 1), ("periodic", np.sin, 2)],
)
def test_the_poisson_solve_is_of_second_order(backend, sides, wave, waves):
    def error(cells):
        y, x = (np.indices((cells, 2 * cells)) + 0.5) / cells
        exact = wave(waves * np.pi * x) * wave(waves * np.pi * y)
        source = -2 * (waves * np.pi) ** 2 * exact
        solved = eddyline.solve_poisson(
            source, spacing=1 / cells, sides=sides, tolerance=1e-9, backend=backend
        )
        assert solved.converged and solved.residuals[-1] < 1e-9
        return abs(solved.x - exact).max()

    assert error(32) / error(64) == pytest.approx(4, rel=0.02)


def test_no_flux_passes_into_a_solid(backend):
    x = np.indices((8, 32))[1] + 0.5
    sides = ["dirichlet", "dirichlet", "neumann", "neumann"]
    solved = eddyline.solve_poisson(np.ones_like(x), sides=sides, solid=x > 20, backend=backend).x
    assert solved == pytest.approx(np.where(x < 20, x * (x - 40) / 2 - 1 / 8, 0), abs=1e-2)


@pytest.mark.parametrize("form", [lambda a: a, scipy.sparse.coo_matrix, lambda a: a.toarray()])
def test_a_sweep_is_two_triangular_solves(backend, form):
    matrix, b = random_matrix(100), np.arange(100)
    half = spsolve_triangular(scipy.sparse.tril(matrix).tocsr(), b)
    whole = spsolve_triangular(
        scipy.sparse.triu(matrix).tocsr(), matrix.diagonal() * half, lower=False
    )
    system = eddyline.GaussSeidel(form(matrix), backend=backend)
    assert system.sweep(b) == pytest.approx(whole, rel=1e-12)
    assert system.sweep(b, whole) == pytest.approx(system.sweep(b, count=2), rel=1e-12)
    assert system.solve(b, method="cg-symgs", tolerance=1e-12).x == pytest.approx(
        spsolve(matrix, b)
    )


def test_a_solve_that_falls_short_warns():
    with pytest.warns(eddyline.FlowWarning, match="not converged"):
        assert not eddyline.solve_poisson(
            np.ones((32, 32)), method="jacobi", max_iterations=3
        ).converged


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: eddyline.GaussSeidel(np.ones((2, 3))), "square"),
        (lambda: eddyline.GaussSeidel([[1, 1], [1, 0]]), "zero on the diagonal"),
        (lambda: eddyline.GaussSeidel(np.eye(2) * 1j), "real numbers"),
        (lambda: eddyline.GaussSeidel(np.eye(2)).sweep([1, 2, 3]), "shape"),
        (lambda: eddyline.GaussSeidel(np.eye(2)).solve([1, 2], method="multigrid"), "grid"),
        (lambda: eddyline.solve_poisson(np.ones(4)), "shape"),
        (lambda: eddyline.solve_poisson(np.ones((4, 4)), spacing=0), "spacing"),
        (lambda: eddyline.solve_poisson(np.ones((4, 4)), method="lu"), "must be one of"),
        (
            lambda: eddyline.solve_poisson(np.ones((4, 4)), sides=["periodic"] + ["neumann"] * 3),
            "opposite",
        ),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(eddyline.InputError, match=message):
        call()
