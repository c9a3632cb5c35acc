"""Putting questions to the writer, and remembering its answers."""

from collections import Counter
from collections.abc import Sequence

from coldopen.models.protocols import Message, Writer
from coldopen.store.cache import Cache


def ask(
    writer: Writer,
    cache: Cache,
    order: str,
    examples: Sequence[tuple[str, str]],
    materials: Sequence[str],
    *,
    max_tokens: int,
    temperature: float = 0.0,
    seed: int = 0,
    one_line: bool = True,
) -> list[str]:
    """A reply to each material, written to the order in the manner of the examples.

    With a `temperature`, a material that is given several times gets as many drafts.
    """
    opening: list[Message] = [{"role": "system", "content": order}]
    for material, reply in examples:
        opening += [{"role": "user", "content": material}, {"role": "assistant", "content": reply}]
    settings = ["reply", writer.name, opening, max_tokens, temperature, seed, one_line]
    times: Counter[str] = Counter()
    drafts = []
    for material in materials:
        drafts.append((material, times[material]))
        times[material] += temperature > 0
    replies = {draft: cache.get_json([*settings, *draft]) for draft in drafts}
    if missing := [draft for draft, reply in replies.items() if not reply]:
        written = writer.complete(
            [[*opening, {"role": "user", "content": material}] for material, _ in missing],
            max_tokens=max_tokens,
            temperature=temperature,
            seed=seed,
            one_line=one_line,
        )
        for draft, reply in zip(missing, written, strict=True):
            replies[draft] = reply
            if reply:  # an empty one is a server's passing fault
                cache.put_json([*settings, *draft], reply)
    texts = [str(replies[draft]) for draft in drafts]
    return [" ".join(text.split()) for text in texts] if one_line else texts
