"""mailmind evaluate"""

from typing import Annotated

import typer

from mailmind import evaluation, training
from mailmind.cli.options import AsJson, Mailbox, Me
from mailmind.cli.output import say, say_json, say_table
from mailmind.cli.progress import progress_bar
from mailmind.errors import Code, MailMindError
from mailmind.folders.network.design import NAME_HELP

_MODELS = f"default, sender, or an address network: {NAME_HELP}, +alone (without the ranker)"


def evaluate(
    path: Mailbox,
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
    filed = evaluation.in_date_order(training.find_filed_mail(path))
    if len(filed) <= evaluation.WARM_UP:
        raise MailMindError(
            Code.NOT_MAIL,
            f"{path} has {len(filed)} filed messages, and the first {evaluation.WARM_UP} are only learned. "
            "Name a larger mailbox.",
        )
    score = evaluation.Score([])
    with progress_bar("Replaying") as advance:
        for outcome in evaluation.replay_in_stretches(model, me or (), filed, step):
            score.outcomes.append(outcome)
            advance(1 / (len(filed) - evaluation.WARM_UP))
    rule = evaluation.Score(list(evaluation.replay(evaluation.SenderRule(), filed, step)))
    bands, confusions = score.calibration(), score.confusions(5)
    if as_json:
        say_json(
            {
                "scored": len(score.outcomes),
                "top1": score.top(1),
                "top3": score.top(3),
                "sender_rule": {"top1": rule.top(1), "top3": rule.top(3)},
                "calibration": [band._asdict() for band in bands],
                "confusions": [confusion._asdict() for confusion in confusions],
            }
        )
        return
    say(f"Messages scored: {len(score.outcomes):,}, {step} at a time.\n")
    scores = (("MailMind" if model == "default" else model, score), ("Where this sender last went", rule))
    say_table([("", "First", "In top 3"), *((name, f"{s.top(1):.1%}", f"{s.top(3):.1%}") for name, s in scores)])
    if bands:
        say()
        rows = ((f"{b.low:.0%} to {b.high:.0%}", f"{b.share:.1%}", f"{b.claimed:.1%}", f"{b.right:.1%}") for b in bands)
        say_table([("Confidence", "Of mail", "Claimed", "Right"), *rows])
    if confusions:
        say()
        say_table([("Filed in", "Suggested", "Times"), *((c.folder, c.suggested, str(c.times)) for c in confusions)])
