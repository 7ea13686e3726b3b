import time

from tests.support.living import LivingMailbox
from tests.support.mail import ME, compose, message_id, now
from tests.support.stores import files_with
from tests.support.thunderbird import IMAP, LOCAL, Thunderbird
from tests.support.traffic import has_settled, spy_on, taught
from tests.support.user import User
from tests.support.waiting import wait_for


def test_after_mixed_operations_the_store_equals_a_fresh_one(tmp_path, screen, dovecot):
    LivingMailbox(tmp_path / "home", screen, dovecot, seed=1).run(28)


def daily_mail(name, days):
    return [compose(f"p{n % 50}@{name}.example", f"Item {n}", Date=now(days - n)) for n in range(days)]


def ages_in_days(messages):
    return [(time.time() - float(message["key"].split()[0])) / 86_400 for message in messages]


def test_old_mail_on_a_server_is_downloaded_newest_first_across_folders(install, dovecot):
    dovecot.deliver("A", daily_mail("a", 1000))
    dovecot.deliver("B", daily_mail("b", 1000))
    thunderbird, user = install({"Inbox": []})
    thunderbird.add_imap(dovecot.port, offline_download=False)
    requests = spy_on(thunderbird)
    with thunderbird:
        user.wait_until_learned({})
        user.ask("setLearning", learning="stopped")
        for path in "AB":
            thunderbird.sync(IMAP, path)
            wait_for(lambda path=path: len(thunderbird.subjects(path, IMAP)) == 1000)
        user.ask("setLearning", learning="on")
        user.wait_until_learned({"A": 1000, "B": 1000}, 90)
    oldest = [age for age in ages_in_days(taught(requests, False)) if age > 740]
    assert len(oldest) > 500
    # Within a batch, several are fetched at once.
    assert max(abs(age - due) for age, due in zip(oldest, sorted(oldest), strict=True)) < 30


def test_first_learning_is_newest_first_can_be_paused_and_reads_nothing_twice(tmp_path, screen):
    mailbox = {"Inbox": [compose()], "A": daily_mail("a", 3000), "B": daily_mail("b", 3000)}
    user = User(thunderbird := Thunderbird(tmp_path / "home", screen, mailbox, ME))
    # Both folders have their index by the time that learning begins.
    user.install_in_used_profile()
    requests = spy_on(thunderbird)
    badge = """return win.document.querySelector("button[id^=mailmind_] .spaces-badge-container").textContent;"""
    with thunderbird:
        user.turn_on()
        user.wait_to_see("of 6,00", "#progress")
        wait_for(lambda: thunderbird.chrome(badge).endswith("%"))
        user.open_dashboard()
        wait_for(lambda: taught(requests, False))
        # The list above the button grows meanwhile, so a mouse could miss it.
        user.wait_to_see("Pause", "#pause")
        thunderbird.page("tab", "document.querySelector('#pause').click();")
        user.wait_to_see("is paused")
    with thunderbird:
        user.open_dashboard()
        user.wait_to_see("Resume learning")
        assert len(taught(requests, False)) < 6001
        user.click("tab", "#pause")
        user.wait_until_learned({"A": 3000, "B": 3000}, 90)
        wait_for(lambda: not thunderbird.chrome(badge))
    read = [message["key"] for message in taught(requests, False)]
    assert len(read) == len(set(read)) == 6001
    assert max(ages_in_days(taught(requests, False))[:26]) < 15
    listed = [message["key"] for message in taught(requests, True)]
    assert {key.rpartition("@")[2] for key in listed[:20]} == {"a.example", "b.example"}

    before = len(listed)
    with thunderbird:
        user.open_dashboard()
        wait_for(lambda: has_settled(requests))
    assert (len(taught(requests, True)), len(taught(requests, False))) == (before, 6001)


def test_excluded_deleted_and_encrypted_mail_leaves_no_trace_and_erasing_leaves_nothing(install):
    armour = "-----BEGIN PGP MESSAGE-----\n\nquokka\n-----END PGP MESSAGE-----"
    doomed = compose("narwhal@sea.example", "narwhal", "narwhal")
    mailbox = {"Inbox": [compose(text=armour)], "Kept": [doomed, compose(text="walrus")]}
    thunderbird, user = install(mailbox | {"Private/Health": [compose("axolotl@pond.example", "axolotl", "axolotl")]})
    data = thunderbird.home / ".local/share/mailmind/stores"
    requests = spy_on(thunderbird)
    with thunderbird:
        user.wait_until_learned({"Kept": 2, "Private/Health": 1})
        assert all(files_with(word, data) for word in ("narwhal", "axolotl"))
        user.open_dashboard("folders")
        private = f".folder-row[data-key='{LOCAL}://Private']"
        user.click("tab", f"{private} summary")
        user.click("tab", f"{private} .excluded")
        user.wait_until_learned({"Kept": 2})
        sent = len(requests())
        thunderbird.chrome("folderAt(args[0], 'Private').rename('Mine', null);", LOCAL)
        thunderbird.chrome(
            """const folder = folderAt(args[0], "Kept"), header = folder.msgDatabase.getMsgHdrForMessageID(args[1]);
            folder.deleteMessages([header], null, true, false, null, false);""",
            *(LOCAL, message_id(doomed)),
        )
        wait_for(lambda: user.ask("settings")["excluded"] == [f"{LOCAL}://Mine"])
        thunderbird.sync(LOCAL, "Mine/Health")
        thunderbird.show(
            "Mine/Health",
            thunderbird.chrome("return [...folderAt(...args).messages][0].messageId;", LOCAL, "Mine/Health"),
        )
        wait_for(lambda: not any(files_with(word, data) for word in ("narwhal", "axolotl", "quokka")), 30)
        assert "axolotl" not in str(requests()[sent:])
        assert files_with("walrus", data)

        user.open_dashboard("settings")
        user.click("tab", "#erase")
        user.click("tab", "dialog .sure")
        user.wait_to_see("Everything is erased")
        assert not files_with("walrus", data)
    with thunderbird:
        user.open_dashboard()
        user.wait_to_see("it reads nothing now")
        assert user.learned() == {}
        user.click("tab", "#pause")
        user.wait_until_learned({"Kept": 1, "Mine/Health": 1})
        assert thunderbird.errors() == []


def test_offline_is_no_fault_and_a_message_under_two_labels_counts_once(install, dovecot):
    both = compose("pay@shop.example")
    for path in ("Bills", "Taxes", "[Gmail]", "[Gmail]/Important", "[Gmail]/Starred", "[Gmail]/All Mail"):
        dovecot.deliver(path, [both] * (path != "[Gmail]"))
    dovecot.deliver(
        "Bills", [compose(Message_ID=None, Date=None), compose(subject="Twin", Message_ID=f"<{message_id(both)}>")]
    )
    thunderbird, user = install({})
    thunderbird.add_imap(dovecot.port, offline_download=False)
    with thunderbird:
        user.ask("setLearning", learning="stopped")
        for path in ("Bills", "Taxes", "[Gmail]/Important", "[Gmail]/Starred", "[Gmail]/All Mail"):
            thunderbird.sync(IMAP, path)
        thunderbird.chrome("Services.io.offline = true;")
        user.ask("setLearning", learning="on")
        user.wait_to_see("Messages learned: 3. Folders: 2. Known by their addresses only so far: 4.")
        assert not user.sees("tab", "#problem")
        thunderbird.chrome("Services.io.offline = false;")
        user.wait_until_learned({"Bills": 3, "Taxes": 1})
