"""Putting questions to the writer, and remembering its answers."""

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
) -> list[str]:
    """One line for each material, written to the order in the manner of the examples."""
    opening: list[Message] = [{"role": "system", "content": order}]
    for material, reply in examples:
        opening += [{"role": "user", "content": material}, {"role": "assistant", "content": reply}]
    settings = ["reply", writer.name, opening, max_tokens, temperature, seed]
    replies = {material: cache.get_json([*settings, material]) for material in materials}
    if missing := [material for material, reply in replies.items() if reply is None]:
        written = writer.complete(
            [[*opening, {"role": "user", "content": material}] for material in missing],
            max_tokens=max_tokens,
            temperature=temperature,
            seed=seed,
            one_line=True,
        )
        for material, reply in zip(missing, written, strict=True):
            replies[material] = reply
            cache.put_json([*settings, material], reply)
    return [" ".join(str(replies[material]).split()) for material in materials]
