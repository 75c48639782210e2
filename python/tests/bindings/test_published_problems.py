# SPDX-License-Identifier: GPL-2.0-only
"""The examples that pose published problems, each run briefly."""

import re
from pathlib import Path

import pytest
from native import EXAMPLES, python

pytest.importorskip(
    "stable_baselines3", reason="Stable-Baselines3 is missing; utils/test-rl.sh has it"
)
pytest.importorskip("ns3_slicing._core", reason="built without -DSLICING_PYTHON=ON")


def earnings(output: str) -> dict[str, float]:
    return {name: float(mean) for name, mean in re.findall(r" *(.+) earns (\S+)", output)}


@pytest.mark.parametrize("name", ["coloran", "intent_slicing", "ue_weights", "puncturing"])
def test_each_is_short(name: str) -> None:
    assert len((EXAMPLES / f"{name}.py").read_text().splitlines()) < 150


def test_coloran_sets_ppo_beside_the_built_in_agents(tmp_path: Path) -> None:
    flags = ["--steps=256", "--frames=10", "--seeds=2", f"--out={tmp_path / 'new'}"]
    output = python(EXAMPLES / "coloran.py", *flags)
    agents = ["ppo", "static", "proportional", "factored"]
    assert list(earnings(output)) == agents
    page = Path(output.splitlines()[-1]).read_text()
    assert all(f">{agent}<" in page for agent in agents)


def test_agents_learn_to_keep_their_intents() -> None:
    output = python(EXAMPLES / "intent_slicing.py")
    equal, learnt = (sum(map(float, re.findall(r"\d\.\d+", row))) for row in output.splitlines())
    assert learnt < equal


def test_weights_for_ues_are_learnt() -> None:
    output = python(EXAMPLES / "ue_weights.py", "--rounds=2", "--slots=200", "--seeds=2")
    assert len(set(earnings(output).values())) == 4


def test_puncturing_the_best_channel_costs_least() -> None:
    earned = earnings(python(EXAMPLES / "puncturing.py", "--steps=1", "--slots=1000", "--seeds=1"))
    order = ["worst channel first", "the gNB's own order", "best channel first"]
    assert sorted(order, key=earned.__getitem__) == order
    assert "PPO" in earned
