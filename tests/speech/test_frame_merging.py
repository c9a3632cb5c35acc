import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from coldopen.models.whisper.merging import merged_frames


@settings(derandomize=True, deadline=None)
@given(arrays("f4", (24, 3), elements=st.integers(-3, 3)), st.integers(1, 24))
def test_each_merged_frame_is_the_mean_of_its_run(states, count):
    means, sizes = merged_frames(states, count)
    assert len(sizes) == count
    assert sizes.sum() == len(states)
    runs = np.split(states, sizes.cumsum()[:-1])
    np.testing.assert_allclose(means, [run.mean(axis=0) for run in runs], atol=1e-5)


def test_steady_sounds_merge_and_their_changes_stay():
    random, lengths = np.random.default_rng(0), [1, 40, 2, 1, 7, 1]
    states = np.repeat(random.normal(size=(6, 32)), lengths, axis=0)
    states += random.normal(0, 0.01, states.shape)
    assert merged_frames(states.astype("f4"), 6)[1].tolist() == lengths
