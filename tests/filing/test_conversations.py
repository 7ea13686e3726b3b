from mailmind.assistant.conversations import name_of
from mailmind.assistant.drafts import Answered
from mailmind.choosing import mail_from_disk
from mailmind.filing.rules import Rule
from mailmind.mail.message import parse_message
from mailmind.store.conversations import MAX_CONVERSATION
from tests.support.mail import ME, Mailbox, compose, message_id

ANN = "ann@north.example"


def chain(length):
    """Each names only the one before it, as some programs do."""
    raws = [compose()]
    while len(raws) < length:
        raws.append(compose(In_Reply_To=f"<{message_id(raws[-1])}>"))
    return raws


def companions(mailbox, raw, folder="Inbox"):
    return [(one.name, one.folder) for one in mailbox.assistant.companions.of([mail_from_disk(raw)], [folder])]


def named(*pairs):
    return [(name_of(mail_from_disk(raw).key), folder) for raw, folder in pairs]


def test_a_conversation_is_followed_both_ways_and_through_what_stays():
    mailbox = Mailbox()
    archived, sent, filed, asked, labelled, later = chain(6)
    places = {"Archives": [archived], "Sent": [sent], "Boats": [filed, labelled], "Inbox": [asked, labelled, later]}
    for path, raws in places.items():
        mailbox.file(path, compose(), *raws)
    assert companions(mailbox, asked) == named((archived, "Archives"), (sent, "Sent"), (later, "Inbox"))


def test_a_conversation_that_is_filed_anew_leaves_its_folder_and_the_copy_in_sent_alone():
    mailbox = Mailbox()
    first, reply = chain(2)
    mailbox.file("Boats", first, reply)
    mailbox.file("Sent", reply)
    assert companions(mailbox, first, "Boats") == named((reply, "Boats"))


def test_neither_a_shared_message_id_nor_a_deleted_message_is_a_companion():
    mailbox = Mailbox()
    twins = [compose(Message_ID=same) for same in ("<1@printer>", "<1@printer>", None, None)]
    first, reply = chain(2)
    mailbox.file("Inbox", *twins, first, reply)
    mailbox.unfile("Inbox", first)
    assert [companions(mailbox, raw) for raw in (*twins, reply)] == [[]] * 5


def test_an_endless_conversation_is_cut():
    mailbox, raws = Mailbox(), chain(MAX_CONVERSATION + 50)
    mailbox.file("Inbox", *raws)
    assert len(companions(mailbox, raws[0])) == MAX_CONVERSATION - 1


def test_a_reply_goes_where_its_message_is_filed_unless_a_rule_says_otherwise():
    mailbox, answered = Mailbox(), compose()
    mailbox.file("Boats", *(compose() for _ in range(9)))
    mailbox.file("Cases", answered)
    mailbox.create("Lists")

    def first():
        draft, earlier = parse_message(compose(ME, "Re: Hello", to=ANN)), Answered(parse_message(answered), "Cases")
        return mailbox.assistant.drafts.suggest(draft, earlier, None).folders[0].path

    assert first() == "Cases"
    mailbox.assistant.rules.change(None, Rule("sender", ANN, "Cases", never=True))
    assert first() == "Boats"
    mailbox.assistant.rules.change(None, Rule("sender", ANN, "Lists"))
    assert first() == "Lists"


def test_a_draft_to_a_stranger_has_no_sure_folder():
    mailbox = Mailbox()
    mailbox.file("Boats", *(compose() for _ in range(9)))
    draft = parse_message(compose(ME, "Kayaks", "Paddles for hire.", to="zed@far.example"))
    assert mailbox.assistant.drafts.suggest(draft, None, None).unsure
