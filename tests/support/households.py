"""A household's invented mail. Each function takes the message's age in days."""

import random

from tests.support.mail import compose, now

BANK = "Harbour Bank <service@harbourbank.example>"
_FOOTER = "Harbour Bank never asks for your password. Registered office: 4 Quay Street."
_GOODS = ("kettle", "trainers", "notebook", "lamp", "headphones", "teapot", "umbrella", "jigsaw")
_NEWS = (
    "The roses have come out at last.",
    "Your aunt rang about the wedding.",
    "Will you come for lunch on Sunday?",
    "The cat has been ill again.",
    "I found your old school photographs.",
    "It has rained all week here.",
)


def statement(days=0):
    choose = random.Random(days)
    text = f"Your statement is ready. The closing balance is {choose.randrange(100, 999)} pounds.\n\n{_FOOTER}"
    return compose(BANK, "Your account statement", text, Date=now(days))


def alert(days=0):
    choose = random.Random(days)
    text = f"We blocked a suspicious payment of {choose.randrange(100, 999)} pounds. Call us at once.\n\n{_FOOTER}"
    return compose(BANK, "Fraud alert on your account", text, Date=now(days))


def order(days=0):
    choose = random.Random(days)
    number, goods = choose.randrange(10**5, 10**6), choose.choice(_GOODS)
    text = f"Hello, thank you for your order. The {goods} has been dispatched, and will arrive in two days."
    return compose("Parcel Barn <orders@parcelbarn.example>", f"Your order {number}", text, Date=now(days))


def letter(days=0):
    choose = random.Random(days)
    first, second = choose.sample(_NEWS, 2)
    subject = choose.choice(["Sunday", "News from home", "Hello dear", "Photographs"])
    return compose("Edna Holt <edna@post.example>", subject, f"Hello dear,\n\n{first} {second}\n\nMum", Date=now(days))
