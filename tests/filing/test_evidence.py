"""The contracts between the kinds of evidence and the networks."""

import re
from dataclasses import replace

import numpy as np
import pytest

from mailmind.mail.message import parse_message
from mailmind.ranking.evidence import gather
from mailmind.ranking.evidence.kind import EvidenceKind, Theme
from mailmind.ranking.history import Filing
from mailmind.ranking.labels import Labels
from mailmind.ranking.model import RankingModel
from mailmind.ranking.ranker import Inputs, Lesson
from mailmind.ranking.scoring import score
from mailmind.store.ranker_file import load_networks
from mailmind.store.records import features_of
from tests.support.mail import compose
from tests.support.programs import ROOT

TAGS = Labels({1: "To pay", 2: "Sailing"}, frozenset())
SENDERS = {1: "pay@shop.example", 2: "kim@club.example"}


def features_from(sender):
    return features_of(parse_message(compose(sender, f"From {sender}", Date="1 Jan 2026 09:00 +0000")))


FILINGS = [Filing(n, n % 2 + 1, features_from(SENDERS[n % 2 + 1])) for n in range(12)]
ASKED = features_from("kim@club.example")


def scored():
    return next(score(RankingModel.new(load_networks()).learn(FILINGS, TAGS.me), TAGS, [ASKED], TAGS.exists))


@pytest.fixture
def use_kinds(monkeypatch):
    def use_kinds(kinds):
        monkeypatch.setattr(gather, "all_kinds", lambda: kinds)
        gather._layout.cache_clear()

    yield use_kinds
    gather._layout.cache_clear()


def test_labels_need_not_be_folders():
    assert [TAGS.paths[id_] for id_ in scored().order(2)] == ["Sailing", "To pay"]


def test_the_networks_that_ship_expect_no_input_that_is_missing():
    networks, found = load_networks(), scored()
    assert set(networks.ranker.names) <= set(found.evidence.inputs.names)
    assert set(networks.judge.names) <= set(found.judge_inputs.names)


def test_the_order_of_kinds_and_columns_changes_nothing(use_kinds):
    def backwards(kind):
        return replace(kind, columns=lambda inquiry: dict(reversed(kind.columns(inquiry).items())))

    before = scored().probabilities(2)
    use_kinds(tuple(map(backwards, reversed(gather.all_kinds()))))
    assert scored().probabilities(2) == before


def test_the_example_for_contributors_runs(use_kinds):
    example = {}
    exec(re.search("```python(.*?)```", (ROOT / "docs/contributing.md").read_text("utf-8"), re.DOTALL)[1], example)
    use_kinds((*gather.all_kinds(), example["KIND"]))
    assert [scored().evidence.value(row, "weekday share") for row in range(2)] == pytest.approx([6 / 7, 0])


def test_a_new_kind_changes_nothing_until_it_has_been_learned_from(use_kinds):
    def columns(inquiry):
        return {"is_first": (inquiry.candidates.labels == 1).astype(float)}

    before = scored().probabilities(2)
    use_kinds((*gather.all_kinds(), EvidenceKind({"new": Theme.TEXT}, columns)))
    inputs = scored().evidence.inputs
    assert scored().probabilities(2) == pytest.approx(before, abs=1e-5)

    adapted = load_networks().ranker.trained([Lesson(inputs, 1)], steps=20, rate=0.01, decay=0)
    without = Inputs(np.where(np.array(inputs.names) == "new is_first", 0, inputs.table), inputs.names)
    assert adapted.scores(inputs)[1] > adapted.scores(without)[1]
