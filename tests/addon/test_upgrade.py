"""What release 0.1.0 has written in Thunderbird opens whole."""

from tests.support.mail import ME, compose, message_id
from tests.support.old_release import EXPORT, MAILBOX, check_choices, copy_store
from tests.support.programs import as_user, mailmind_json
from tests.support.thunderbird import LOCAL
from tests.support.traffic import spy_on


def test_its_store_and_settings_open_in_thunderbird_and_on_the_command_line(install):
    asked = compose("pay@shop.example", "Bill 9", "Amount due.")
    thunderbird, user = install(MAILBOX | {"Inbox": [*MAILBOX["Inbox"], asked]}, ME)
    store = copy_store(thunderbird.home)
    requests = spy_on(thunderbird)
    with thunderbird:
        user.wait_until_learned({"Bills": 3, "Bücher": 2})
        check_choices(user.ask)
        assert list(user.ask("settings")["automatic"]) == [f"{LOCAL}://Bills"]
        assert user.ask("settings")["tagging_since"]
        user.open_picker("Inbox", message_id(asked))
        assert user.suggestions()[0]["path"] == "Bills"
        assert thunderbird.errors() == []
    assert (user.store(), "axolotl" in str(requests())) == (store, False)
    (mother,) = mailmind_json("people", "edna", "--thunderbird", env=as_user(thunderbird.home))
    assert (mother["label"], mother["received"]) == ("Mother", 2)


def test_its_export_is_imported_in_thunderbird(install):
    thunderbird, user = install(MAILBOX, ME)
    with thunderbird:
        user.wait_until_learned({"Bills": 3, "Bücher": 2, "Health": 1})
        user.ask("import", name=EXPORT.name, content=EXPORT.read_bytes().decode("latin-1"))
        user.wait_until_learned({"Bills": 3, "Bücher": 2})
        check_choices(user.ask)
