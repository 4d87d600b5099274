import eddyline  # noqa: F401
import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

NAME = "eddyline/Cylinder-v0"
SMALL = {"cells_across": 10, "episode_steps": 3}


@pytest.mark.filterwarnings("error", "ignore::eddyline.FlowWarning")
def test_it_passes_gymnasiums_checker(backend):
    check_env(gymnasium.make(NAME, backend=backend, **SMALL).unwrapped, skip_render_check=True)


def test_the_vector_form_repeats_the_single_one_for_a_seed(backend):
    many = gymnasium.make_vec(NAME, 2, backend=backend, **SMALL)
    one = gymnasium.make(NAME, backend=backend, **SMALL)
    actions = np.float32([[[0.3], [-1]], [[0], [0.5]], [[1], [0.5]]])
    starts = many.reset(seed=7)[0]
    steps = [many.step(each) for each in actions]
    again = many.step(actions[0])
    assert many.observation_space.contains(starts) and (starts[0] != starts[1]).any()
    for i in range(2):
        assert (one.reset(seed=7 + i)[0] == starts[i]).all()
        for action, together in zip(actions, steps, strict=True):
            observation, *outcome, _ = one.step(action[i])
            assert (observation == together[0][i]).all()
            assert outcome == [each[i] for each in together[1:4]]
        assert outcome[1:] == [False, True]
        assert (one.reset()[0] == again[0][i]).all() and again[1][i] == 0
