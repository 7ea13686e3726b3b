import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import invented
from benchmarks.invented import invented_mailbox
from benchmarks.lessons import as_filings, likely_owner
from mailmind.choosing import mail_from_disk
from mailmind.demo.sample import sample_mailbox
from mailmind.mail.message import parse_message
from mailmind.ranking import index
from mailmind.ranking.batch import RANKED_AT_ONCE
from mailmind.ranking.evidence.search import within_budget
from mailmind.ranking.ranker import Inputs, Lesson, Ranker
from mailmind.store.records import features_of_each
from tests.support.mail import Mailbox, compose
from tests.support.programs import roughly

SAMPLE = sample_mailbox()
ASKED = SAMPLE.pop("Inbox")
FILINGS = [(path, raw) for path, raws in SAMPLE.items() for raw in raws[:4]]


def learned(filings):
    mailbox = Mailbox()
    for path in SAMPLE:
        mailbox.create(path)
    for path, raw in filings:
        mailbox.file(path, raw)
    return mailbox


def answers(mailbox):
    return [pytest.approx(mailbox.probabilities(raw), abs=1e-5) for raw in ASKED[:3]]


@settings(max_examples=15)
@given(
    st.lists(st.tuples(st.sampled_from(list(SAMPLE)), st.sampled_from(ASKED)), min_size=1, max_size=5), st.booleans()
)
def test_forgetting_undoes_learning(extra, settled):
    mailbox = learned(FILINGS)
    if settled:
        mailbox.assistant.settle()
    before = [mailbox.probabilities(raw) for raw in ASKED[:3]]
    for path, raw in extra:
        mailbox.file(path, raw)
    assert before != answers(mailbox)
    for path, raw in extra:
        mailbox.unfile(path, raw)
    assert before == answers(mailbox)


@settings(max_examples=5)
@given(st.permutations(FILINGS))
def test_the_order_of_learning_does_not_matter_once_settled(shuffled):
    first, second = learned(FILINGS), learned(shuffled)
    first.assistant.settle()
    second.assistant.settle()
    assert [first.probabilities(raw) for raw in ASKED[:3]] == answers(second)


def test_learning_a_message_twice_counts_once():
    assert sum(status.messages for status in learned(FILINGS * 2).assistant.folders.status()) == len(FILINGS)


def test_nothing_is_suggested_before_a_folder_is_known_and_something_after():
    mailbox = Mailbox()
    assert mailbox.ranking(compose()).suggestions == []
    mailbox.create("Empty")
    assert mailbox.best(b"Subject:\n\n").folder.path == "Empty"
    assert mailbox.ranking(compose(), folder="Empty").suggestions == []


@given(st.lists(st.lists(st.sets(st.integers(0, 20), max_size=6), min_size=1, max_size=4), max_size=8))
def test_the_index_finds_what_a_scan_finds(batches):
    built, rows = index.Index(), []
    for batch in batches:
        postings = [(term, row) for row, terms in enumerate(batch, len(rows)) for term in terms]
        built = built.add(*np.array(postings, np.uint32).reshape(-1, 2).T)
        rows += batch
    found = built.find(np.arange(21, dtype=np.uint32))
    expected = [(term, row) for term in range(21) for row, terms in enumerate(rows) if term in terms]
    assert list(zip(np.arange(21).repeat(found.counts).tolist(), found.rows().tolist(), strict=True)) == expected


def test_each_message_spends_its_own_budget_on_its_rarest_terms():
    owners, postings = np.array([0, 0, 0, 1, 1]), np.array([20_000, 5, 15_000, 40_000, 25_000])
    assert within_budget(owners, postings).tolist() == [False, True, True, False, True]


def test_a_message_scores_the_same_alone_and_in_any_batch():
    mailbox, strange = learned(FILINGS), [b"Subject:\n\n", compose("zed@new.example", "Kayaks", Date=None)]
    old = [raw for raws in SAMPLE.values() for raw in raws[4:6]]
    mailbox.file("Inbox", *ASKED, *old[::2])
    mailbox.file("Archives", *old[1::2])
    mailbox.create("Kayaks")
    mailbox.assistant.settle()
    messages = list(map(parse_message, [*ASKED, *strange, *old, *ASKED]))
    features, score = features_of_each(messages), mailbox.assistant.suggesting.score

    def answer(candidates, message):
        ranking = candidates.explained(message, 3)
        rows = [(one.folder.path, one.reason, one.probability) for one in ranking.suggestions]
        return [rows, ranking.usually, candidates.scored.claim.is_familiar]

    assert len(messages) > RANKED_AT_ONCE
    alone = [answer(next(score([its])), message) for its, message in zip(features, messages, strict=True)]
    assert json.loads(json.dumps(list(map(answer, score(features), messages)))) == roughly(alone)


def test_the_rankers_gradients_agree_with_finite_differences():
    random = np.random.default_rng(0)
    lessons = [
        Lesson(Inputs(random.random((size, 4)), tuple("abcd")), answer) for size, answer in ((3, 1), (1, None), (2, 0))
    ]
    start = Ranker.untrained(lessons, hidden=3, seed=0)
    ranker = Ranker(start.names, start.center, start.spread, [array.astype(float) for array in start.weights])

    def loss():
        chances = [ranker.probabilities(ranker.scores(lesson.inputs)) for lesson in lessons]
        return -np.log([chances[0][1], 1 - chances[1].sum(), chances[2][0]]).mean()

    for array, gradient in zip(ranker.weights, ranker.gradients(lessons), strict=True):
        for at in np.ndindex(array.shape):
            before = loss()
            array[at] += 1e-7
            assert gradient[at] == pytest.approx((loss() - before) / 1e-7, abs=1e-5)
            array[at] -= 1e-7


def test_a_backlog_that_is_taken_in_late_gives_the_same_model():
    crowd = [compose(f"p{n}@crowd.example", f"Item {n}") for n in range(1000)]
    prompt, late = learned(FILINGS), learned(FILINGS)
    for mailbox in (prompt, late):
        mailbox.file("Crowd", *crowd)
        for mail in map(mail_from_disk, ASKED[:2]):
            stand_in = mail._replace(raw=b"From: a@b.example\n\n", provisional=True)
            for version in (stand_in, mail):
                mailbox.assistant.learning.learn("Travel", [version], backlog=mailbox is late)
    assert len(late.assistant._model.now.history.filing_ids()) < len(prompt.assistant._model.now.history.filing_ids())
    late.assistant.learning.catch_up()
    assert (
        late.assistant._model.now.history.filing_ids().tolist()
        == prompt.assistant._model.now.history.filing_ids().tolist()
    )


def test_the_shared_rankers_lessons_hold_mail_from_a_known_user():
    filings, _ = as_filings([one for seed in range(1, 6) for one in invented_mailbox(seed)])
    assert likely_owner(filings) == invented.ME
    assert sum(filing.features.sender in invented.ME for filing in filings) > 10
