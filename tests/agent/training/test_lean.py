import pytest
import torch
from transformers import DebertaV2Config, DebertaV2Model

from agent.training.lean import make_lean, only_top


@pytest.mark.parametrize("length", [3, 8, 20])
def test_leaving_out_the_distances_that_dont_occur_changes_no_state(length):
    torch.manual_seed(0)
    sizes = {"vocab_size": 50, "hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 2}
    relative = {"relative_attention": True, "share_att_key": True, "pos_att_type": ["c2p", "p2c"]}
    config = DebertaV2Config(
        **sizes, **relative, num_attention_heads=2, position_buckets=8, initializer_range=0.5
    )
    model, ids = DebertaV2Model(config).eval(), torch.randint(1, 50, (2, length))
    whole = model(ids).last_hidden_state
    make_lean(model)
    assert torch.allclose(model(ids).last_hidden_state, whole, atol=1e-5)


def test_only_the_top_layers_learn_and_afterwards_all_count_as_learned_again():
    sizes = {"vocab_size": 50, "hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 3}
    model = DebertaV2Model(DebertaV2Config(**sizes, num_attention_heads=2))
    with only_top(model, 2):
        model(torch.ones(1, 4, dtype=torch.long)).last_hidden_state.sum().backward()
    moved = {name[:15] for name, p in model.named_parameters() if p.grad is not None}
    assert moved == {"encoder.layer.1", "encoder.layer.2"}
    assert all(p.requires_grad for p in model.parameters())
