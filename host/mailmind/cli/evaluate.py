"""mailmind evaluate"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Annotated

import typer

from mailmind import evaluation
from mailmind.choosing import Mailbox
from mailmind.cli.options import AsJson, MailPath, Me, open_mailbox, warn_of_doubts
from mailmind.cli.output import say, say_json, say_table
from mailmind.cli.progress import progress_bar
from mailmind.errors import Code, MailMindError
from mailmind.evaluation import arrivals, tags
from mailmind.ranking.network.design import NAME_HELP
from mailmind.sources.profile import tag_labels

_MODELS = f"default, sender, or an address network: {NAME_HELP}, +alone (without the ranker)"


def evaluate(
    path: MailPath,
    step: Annotated[int, typer.Option(min=1, help="Messages to rank before they are learned.")] = 20,
    model: Annotated[str, typer.Option(metavar="NAME", help=f"One of {_MODELS}.")] = "default",
    me: Me = None,
    as_json: AsJson = False,
) -> None:
    """Replay the mail under PATH in date order, and show how often the suggestions would have been right.

    Nothing is stored. Example: mailmind evaluate ~/Mail --step 1
    """
    try:
        evaluation.method_named(model)
    except ValueError:
        raise typer.BadParameter(f"it must be {_MODELS}", param_hint="--model") from None
    mailbox = open_mailbox(path)
    tag_score = _score_tags(mailbox, step, me or ()) if model == "default" else None
    has_folders = "filing" in mailbox.read().values()
    filed = evaluation.in_date_order(mailbox.filed() if has_folders or not tag_score else [])
    if tag_score and len(filed) <= evaluation.WARM_UP:
        # Someone who sorts by tags may have no folder.
        if as_json:
            say_json({"scored": 0, "tags": tag_score})
        else:
            _say_tags(tag_score)
        return
    if len(filed) <= evaluation.WARM_UP:
        raise MailMindError(
            Code.NOT_MAIL,
            f"{path} has {len(filed)} filed messages, and the first {evaluation.WARM_UP} are only learned. "
            "Name a larger mailbox.",
        )
    kept = arrivals.dealt_with(mailbox.read())
    warn_of_doubts(mailbox)
    has_unfiled = len(kept) > len(filed) and model != "sender"
    method = partial(evaluation.method_named, model, me or ())
    score = on_all = _replay("Replaying filed mail", partial(method, order_only=has_unfiled), filed, step)
    if has_unfiled:
        on_all = _replay("Replaying all mail", method, kept, step, arrivals.first_asked(kept))
    rule = evaluation.Score(list(evaluation.outcomes_of(evaluation.BySender(), filed, step)))
    bands, confusions = on_all.calibration(), score.confusions(5)
    figures = arrivals.Arrivals.of(on_all.outcomes) if bands else None
    if as_json:
        say_json(
            {
                "scored": len(score.outcomes),
                "top1": score.top(1),
                "top3": score.top(3),
                "sender_rule": {"top1": rule.top(1), "top3": rule.top(3)},
                "arrivals": figures,
                "calibration": [band._asdict() for band in bands],
                "confusions": [confusion._asdict() for confusion in confusions],
                "tags": tag_score,
            }
        )
        return
    if figures:
        _say_arrivals(figures, bands)
    say(f"Filed messages scored: {len(score.outcomes):,}, {step} at a time.\n")
    scores = (("MailMind" if model == "default" else model, score), ("Where this sender last went", rule))
    say_table([("", "First", "In top 3"), *((name, f"{s.top(1):.1%}", f"{s.top(3):.1%}") for name, s in scores)])
    if confusions:
        say()
        say_table([("Filed in", "Suggested", "Times"), *((c.folder, c.suggested, str(c.times)) for c in confusions)])
    if tag_score:
        say()
        _say_tags(tag_score)


def _score_tags(mailbox: Mailbox, step: int, me: Sequence[str]) -> tags.TagScore | None:
    folders, step = list(mailbox.read()), max(step, tags.SHORTEST_STEP)
    if not tags.has_tags(folders) or len(mail := evaluation.in_date_order(folders)) <= evaluation.WARM_UP:
        return None
    outcomes = []
    with progress_bar("Replaying tags") as advance:
        for outcome in tags.replay_tags(mail, step, tag_labels(mailbox.root), me):
            outcomes.append(outcome)
            advance(1 / (len(mail) - tags.first_scored(mail)))
    return tags.TagScore.of(outcomes, step)


def _say_tags(score: tags.TagScore) -> None:
    say(f"Your own tags: {score.tags:,} on {score.messages:,} messages.")
    say(f"Average precision of their suggestions: {score.average_precision:.1%}.")
    say(f"Tags that could have been set automatically: {score.automatic:,}. Right: {score.automatic_right:,}.")


def _replay(
    title: str,
    make_method: Callable[[], evaluation.Method],
    mail: evaluation.Timeline,
    step: int,
    first: int = evaluation.WARM_UP,
) -> evaluation.Score:
    score = evaluation.Score([])
    with progress_bar(title) as advance:
        for outcome in evaluation.replay_in_stretches(make_method, mail, step, first):
            score.outcomes.append(outcome)
            advance(1 / (len(mail) - first))
    return score


def _say_arrivals(figures: arrivals.Arrivals, bands: list[evaluation.Band]) -> None:
    say(f"Messages that arrived and were kept: {figures.asked:,}. Filed: {figures.filed:,}.\n")
    levels = (("From 70%", figures.right70, figures.reach70), ("From 90%", figures.right90, figures.reach90))
    claims = ((name, "–" if right is None else f"{right:.1%}", f"{reach:.1%}") for name, right, reach in levels)
    say_table([("Confidence", "Right", "Reaches of filed mail"), *claims])
    say()
    rows = ((f"{b.low:.0%} to {b.high:.0%}", f"{b.share:.1%}", f"{b.claimed:.1%}", f"{b.right:.1%}") for b in bands)
    say_table([("Confidence", "Of all mail", "Claimed", "Right"), *rows])
    say()
