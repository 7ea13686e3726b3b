"""A household's invented mail. Each function takes the message's age in days."""

import random

from tests.support.mail import ME, compose, message_id, now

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


_SHOPS = (
    *("Parcel Barn", "Brightline Energy", "Quayside Books", "Tram and Rail", "Green Crate", "Skylark Air", "Fernway"),
    *("Pixel Depot", "Northgate Insurance", "Streamlet", "Oakhill School", "Waterworks", "Pedal Club", "Hotel Finder"),
)
_CHAT = ("garden", "tickets", "weekend", "recipe", "bicycle", "concert", "holiday", "paint", "camera", "picnic")


def piled_up_inbox(count):
    """Five years of a household that has never filed anything, oldest first. Each has what it is about."""
    choose = random.Random(count)
    kinds = {_shop_mail: 46, _bank_mail: 9, _rare_newsletter: 12, _family_mail: 9, _choir_mail: 9, _roof_mail: 4}
    kinds[_odd_mail] = 11
    earlier = {}
    made = []
    for number, kind in enumerate(choose.choices(list(kinds), list(kinds.values()), k=count)):
        about, sender, subject, text, headers = kind(choose)
        if about in earlier and kind in (_choir_mail, _roof_mail) and choose.random() < 0.6:
            subject, headers["References"] = f"Re: {earlier[about][0]}", f"<{earlier[about][1]}>"
        raw = compose(sender, subject, text, **{"Date": now(1825 * (1 - number / count)), **headers})
        if "References" not in headers:
            earlier[about] = (subject, message_id(raw))
        made.append((about, raw))
    return made


def letters_home():
    """What that household has sent. Nobody is a relative on their own word alone."""
    parents = {"edna@gmail.example": "Mum", "tom@gmx.example": "Dad"}
    text = "Hi {},\n\nWe will bring the kids on Sunday.\n\nLove,\nRobin"
    return [
        compose(f"Robin Holt <{ME}>", "Sunday", text.format(name), to) for to, name in parents.items() for _ in "abc"
    ]


def _shop_mail(choose):
    shop = choose.choices(_SHOPS, [1 / (2 + place) for place in range(len(_SHOPS))])[0]
    domain, goods = f"{shop.lower().replace(' ', '')}.example", choose.choice(_GOODS)
    if choose.random() < 0.5:
        text = f"Our best prices this week, from the {goods} on.\n\nTo unsubscribe, go to https://{domain}/leave"
        leaving = {"List_Unsubscribe": f"<https://{domain}/leave>"}
        return shop, f"{shop} Offers <news@mail.{domain}>", f"Save on every {goods}", text, leaving
    number = choose.randrange(10**5, 10**6)
    return shop, f"{shop} <no-reply@{domain}>", f"Your order {number}", f"Thank you. Your {goods} is on its way.", {}


def _bank_mail(choose):
    sender, subject = choose.choice([(BANK, "Your statement"), ("Alerts <no-reply@harbourbank.example>", "New payee")])
    return "Harbour Bank", sender, subject, f"Log in to see it.\n\n{_FOOTER}", {"Auto_Submitted": "auto-generated"}


def _rare_newsletter(choose):
    domain = f"{choose.choice(_CHAT)}{choose.choice(_GOODS)}.example"
    text = f"All about {' and '.join(choose.sample(_CHAT, 3))}.\n\nUnsubscribe at https://{domain}/leave"
    return "Newsletters", f"news@{domain}", f"The {choose.choice(_CHAT)} issue", text, {"Precedence": "bulk"}


def _family_mail(choose):
    sender, signature = choose.choice(
        [("Edna Holt <edna@gmail.example>", "Mum"), ("Tom Holt <tom@gmx.example>", "Dad")]
    )
    text = f"Hello dear,\n\n{' '.join(choose.sample(_NEWS, 2))}\n\nLove,\n{signature}"
    return "Family", sender, choose.choice(_CHAT).capitalize(), text, {"to": f"Robin Holt <{ME}>"}


def _choir_mail(choose):
    singer = choose.choice(["ida", "jon", "kit", "lou", "max", "nel"])
    headers = {"List_Id": "<choir.lists.example>", "List_Post": "<mailto:choir@lists.example>"}
    text = f"Who can bring the scores to the rehearsal? And the {choose.choice(_CHAT)}?"
    return "Choir", f"{singer}@gmail.example", choose.choice(["Altos", "Rehearsal", "Carols", "Tea"]), text, headers


def _roof_mail(choose):
    sender = choose.choice(
        ["Pia Marsh <pia@marshdesign.example>", "Olly Dean <olly@slaters.example>", "ed@town.example"]
    )
    part = choose.choice(["slates", "gutter", "scaffold", "permit", "dormer"])
    return "Roof repair", sender, f"Roof repair: {part}", f"The {part} for the roof is settled with the builder.", {}


def _odd_mail(choose):
    name, subject, *words = ("".join(choose.choices("abcdefghiklmnoprstu", k=7)) for _ in range(9))
    return None, f"{name}@gmail.example", subject, " ".join(words), {}
