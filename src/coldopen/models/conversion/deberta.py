"""DeBERTa-v3 in a form that is quicker on OpenVINO, and gives the same numbers.

As published, each layer projects all 512 distances again on every call, weighs each token against
all of them, and picks from the results with an index for each head. Here the projections are
constants, only the distances that the text has are weighed, and the heads share one index.
"""

from typing import Any

import openvino as ov
import torch
from torch import Tensor, nn

_HIDDEN = -1e30  # added to the score of padding


def is_v3(config: Any) -> bool:
    relative = set(getattr(config, "pos_att_type", None) or ()) == {"c2p", "p2c"}
    shared = getattr(config, "share_att_key", False)
    plain = not (getattr(config, "conv_kernel_size", 0) or getattr(config, "type_vocab_size", 0))
    return config.model_type == "deberta-v2" and relative and shared and plain


@torch.no_grad()
def traced(model: Any) -> ov.Model:
    """From tokens and their mask to a classifier's logits, or to a bare encoder's states."""
    tokens = torch.ones(2, 9, dtype=torch.long)
    example = {"input_ids": tokens, "attention_mask": tokens.clone()}
    return ov.convert_model(Deberta(model).eval(), example_input=example)


class Deberta(nn.Module):
    distances: Tensor  # for each query and key, a row of the table of distances

    def __init__(self, model: Any) -> None:
        super().__init__()
        encoder, longest = model.base_model.encoder, model.config.max_position_embeddings
        table = encoder.get_rel_embedding()
        [distances] = encoder.get_rel_pos(torch.empty(1, longest, 1))
        distances = (distances + len(table) // 2).clamp(0, len(table) - 1)
        self.register_buffer("distances", distances.int())
        self.embeddings = model.base_model.embeddings
        self.layers = nn.ModuleList(_Layer(layer, table) for layer in encoder.layer)
        head = () if model is model.base_model else (model.pooler, model.classifier)
        self.head = nn.Sequential(*head)

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        length = input_ids.shape[1]
        distances = self.distances[:length, :length]
        rows = torch.arange(distances.min(), distances.max() + 1)  # type: ignore[call-overload]
        # Where each pair's score is, in a flattened table of tokens by those rows.
        starts = torch.arange(length) * rows.shape[0] - rows[0]
        picks = (distances + starts[:, None]).flatten(), (distances + starts).flatten()
        padding = (1 - attention_mask[:, None, None].float()) * _HIDDEN
        states = self.embeddings(input_ids)
        for layer in self.layers:
            states = layer(states, rows, *picks, padding)
        return self.head(states)


class _Layer(nn.Module):
    far_queries: Tensor  # heads by distances by width
    far_keys: Tensor

    def __init__(self, layer: Any, table: Tensor) -> None:
        super().__init__()
        self.layer, own = layer, layer.attention.self
        self.heads = own.num_attention_heads
        self.scale = (3 * own.attention_head_size) ** -0.5  # a score is the sum of three products
        for name, project in (("far_queries", own.query_proj), ("far_keys", own.key_proj)):
            self.register_buffer(name, self._by_head(project(table[None]))[0].contiguous())

    def forward(
        self, states: Tensor, rows: Tensor, by_query: Tensor, by_key: Tensor, padding: Tensor
    ) -> Tensor:
        attention, own = self.layer.attention, self.layer.attention.self
        projections = own.query_proj, own.key_proj, own.value_proj
        queries, keys, values = (self._by_head(project(states)) for project in projections)

        def by_distance(tokens: Tensor, far: Tensor, picks: Tensor) -> Tensor:
            return (
                (tokens @ far.index_select(1, rows).transpose(-1, -2))
                .flatten(2)
                .index_select(2, picks)
            )

        scores = queries @ keys.transpose(-1, -2)
        relative = by_distance(queries, self.far_keys, by_query)
        relative = relative + by_distance(keys, self.far_queries, by_key)
        shares = ((scores + relative.view_as(scores)) * self.scale + padding).softmax(-1)
        states = attention.output((shares @ values).transpose(1, 2).flatten(2), states)
        return self.layer.output(self.layer.intermediate(states), states)

    def _by_head(self, states: Tensor) -> Tensor:
        return states.unflatten(2, (self.heads, -1)).transpose(1, 2)
