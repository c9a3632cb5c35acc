import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from coldopen.models.writer import tree
from coldopen.models.writer.openings import Openings


def digest(tokens, positions):
    return hash((tuple(tokens), tuple(positions))) % 2**20


class Recorder:
    """A network whose logits are a digest of exactly what a token can see."""

    def __init__(self):
        self.memory, self.opening, self.count = [], None, 0

    def read(self, tokens, positions, visible, rows):
        self.memory += zip(tokens, positions, strict=True)
        self.count += len(tokens)
        return np.array([[digest(*np.array(self.memory)[visible[row]].T.tolist())] for row in rows])

    def recall(self, opening):
        self.memory = self.memory[: len(opening)] if opening == self.opening else []
        return opening == self.opening

    def keep(self, opening):
        self.opening = opening


tokens = st.lists(st.integers(0, 2), max_size=12)


@given(tokens, st.lists(tokens.filter(bool), min_size=1, max_size=40), tokens)
def test_each_chat_sees_just_what_it_would_alone(opening, endings, reply):
    network = Recorder()
    for _ in ("opening read", "opening recalled"):
        chats = [opening + ending for ending in endings]
        grown = tree.Tree(network, tuple(opening))
        tips = [grown.add(chat) for chat in chats]
        for token in [*reply, 0]:
            expected = [digest(chat, range(len(chat))) for chat in chats]
            assert grown.logits(tips)[:, 0].tolist() == expected
            tips = [grown.add([token], tip) for tip in tips]
            chats = [[*chat, token] for chat in chats]


def test_a_long_opening_is_read_once():
    network, opening = Recorder(), list(range(700))
    for _ in range(2):
        grown = tree.Tree(network, tuple(opening))
        logits = grown.logits([grown.add([*opening, last]) for last in range(10)])
        assert logits[3, 0] == digest([*opening, 3], range(701))
    assert network.count == 700 + 2 * 10


def test_a_stored_opening_comes_back_unless_damaged(tmp_path):
    openings, opening = Openings(tmp_path, "f32"), tuple(range(200))
    memory = [np.full((2, 200), layer, np.float32) for layer in range(12)]
    openings.save(opening, memory)
    np.testing.assert_array_equal(openings.load(opening), memory)
    assert openings.load(opening[1:]) is None
    [file] = tmp_path.iterdir()
    content = file.read_bytes()
    for damaged in (b"", content[:999], content[:500] + b"?" + content[501:]):
        file.write_bytes(damaged)
        assert openings.load(opening) is None
