"""A tiny random DeBERTa-v3, in its quicker form, against transformers."""

import numpy as np
import pytest
import torch
from transformers import AutoConfig, AutoModel, AutoModelForSequenceClassification

from coldopen.models.conversion import deberta
from coldopen.models.runtime import compiled

V3 = {
    "relative_attention": True,
    "pos_att_type": ["p2c", "c2p"],
    "share_att_key": True,
    "norm_rel_ebd": "layer_norm",
    "position_biased_input": False,
    "position_buckets": 16,
    "max_position_embeddings": 64,
}
SIZES = {"hidden_size": 32, "pooler_hidden_size": 32, "intermediate_size": 48, "vocab_size": 50}
SIZES |= {"num_hidden_layers": 2, "num_attention_heads": 4, "initializer_range": 0.3}


@pytest.mark.parametrize("kind", [AutoModel, AutoModelForSequenceClassification])
def test_near_and_bucketed_distances_and_padding_give_the_published_numbers(kind):
    torch.manual_seed(0)
    model = kind.from_config(AutoConfig.for_model("deberta-v2", **V3, **SIZES)).eval()
    assert deberta.is_v3(model.config)
    graph = compiled(deberta.traced(model), 1, INFERENCE_PRECISION_HINT="f32")
    for length in (2, 7, 64):
        tokens, mask = torch.randint(1, 50, (3, length)), torch.ones(3, length, dtype=torch.long)
        mask[1, length // 2 :] = 0
        with torch.no_grad():
            expected = model(tokens, mask)[0].numpy()
        found = graph({"input_ids": tokens.numpy(), "attention_mask": mask.numpy()})[0]
        real = mask.bool().numpy() if kind is AutoModel else ...
        np.testing.assert_allclose(found[real], expected[real], atol=1e-3)


@pytest.mark.parametrize("other", [{"conv_kernel_size": 3}, {"pos_att_type": ["c2p"]}])
def test_other_debertas_are_left_to_the_library(other):
    assert not deberta.is_v3(AutoConfig.for_model("deberta-v2", **V3 | other))
