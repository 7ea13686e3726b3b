"""What the user has chosen holds, whatever happens to a folder, the add-on or the profile."""

import shutil

from mailmind.install.addon import add_to_profile
from tests.support.mail import ME, compose
from tests.support.programs import as_user, mailmind
from tests.support.stores import files_with
from tests.support.thunderbird import IMAP, LOCAL, Thunderbird
from tests.support.traffic import spy_on
from tests.support.user import User
from tests.support.waiting import wait_for


def private(count):
    return [compose("axolotl@pond.example", f"Axolotl {n}", "axolotl") for n in range(count)]


def test_choices_follow_what_another_client_renames(install, dotted_dovecot):
    server = dotted_dovecot
    for path, raws in {"Health": private(3), "Health.Scans": private(2), "Bills": [compose(), compose()]}.items():
        server.deliver(path, raws)
    thunderbird, user = install({"Kept": [compose()]})
    thunderbird.add_imap(server.port)
    requests = spy_on(thunderbird)

    def rename(old, new, *opened):
        server.rename(old.replace("/", "."), new)
        thunderbird.discover(opened, [old])
        for path in opened:
            thunderbird.sync(IMAP, path)

    def chosen():
        settings = user.ask("settings")
        return sorted(key.partition("//")[2] for key in settings["excluded"]), list(settings["automatic"])

    with thunderbird:
        thunderbird.discover(["Health/Scans", "Bills"])
        user.ask("settings", excluded={f"{IMAP}://Health": True}, automatic={f"{IMAP}://Bills": True})
        for path in ("Health", "Health/Scans", "Bills"):
            thunderbird.sync(IMAP, path)
        user.wait_until_learned({"Kept": 1, "Bills": 2})
        wait_for(lambda: sum(request["action"] == "mark" for request in requests()) >= 3)

        rename("Health", "Doctors", "Doctors", "Doctors/Scans")
        rename("Bills", "Paid", "Paid")
        wait_for(lambda: chosen() == (["Doctors"], [f"{IMAP}://Paid"]))
        rename("Doctors/Scans", "Pictures", "Pictures")
        wait_for(lambda: chosen()[0] == ["Doctors", "Pictures"])
        user.wait_until_learned({"Kept": 1, "Paid": 2})

        # Nothing shows whether a folder with other mail is the one that has gone.
        server.client.select("INBOX")
        server.client.delete("Pictures")
        server.client.unsubscribe("Pictures")
        server.deliver("Boats", [compose()])
        thunderbird.discover(["Boats"], ["Pictures"])
        thunderbird.sync(IMAP, "Boats")
        user.wait_to_see("“Boats” may be the folder that you excluded as “Pictures”", "#questions")
        user.screen.screenshot("question")
        assert user.learned() == {"Kept": 1, "Paid": 2}
        user.click("tab", "#questions button:last-child")
        user.wait_until_learned({"Kept": 1, "Paid": 2, "Boats": 1})
        assert thunderbird.errors() == []
    assert "axolotl" not in str(requests()).lower()


def test_a_servers_views_and_unflagged_bins_are_not_read_until_the_user_says(install, dovecot):
    secret = private(2)
    for path in ("Health", "Virtual/All", "Starred", "Snoozed", "Corbeille", "Spamverdacht"):
        dovecot.deliver(path, secret)
    dovecot.deliver("Bulk", [compose()])
    thunderbird, user = install({"Kept": [compose()]})
    thunderbird.add_imap(dovecot.port)
    requests = spy_on(thunderbird)
    with thunderbird:
        thunderbird.discover(["Health"])
        user.ask("settings", excluded={f"{IMAP}://Health": True})
        for path in ("Virtual/All", "Starred", "Snoozed", "Corbeille", "Spamverdacht", "Bulk", "Health"):
            thunderbird.sync(IMAP, path)
        user.open_dashboard("folders")
        bulk = f".folder-row[data-key='{IMAP}://Bulk']"
        user.wait_to_see("Junk", f"{bulk} .state")
        user.wait_until_learned({"Kept": 1})
        user.click("tab", f"{bulk} summary")
        user.screen.screenshot("folders-roles")
        thunderbird.page("tab", "document.querySelector(args[0]).focus();", f"{bulk} .role")
        user.screen.press("Home")
        user.wait_until_learned({"Kept": 1, "Bulk": 1})
    assert "axolotl" not in str(requests()).lower()


def test_a_reinstalled_addon_finds_its_store_and_a_copied_profile_gets_its_own(install, tmp_path, screen):
    thunderbird, user = install({"Health": private(2), "Kept": [compose(text="walrus")]}, ME)
    stores = thunderbird.home / ".local/share/mailmind/stores"

    def has_the_choices(user):
        user.open_dashboard()
        user.wait_until_learned({"Kept": 1})
        return user.ask("people", search="edna")["people"][0]["label"] == "Mother"

    with thunderbird:
        user.wait_until_learned({"Health": 2, "Kept": 1})
        user.ask("settings", excluded={f"{LOCAL}://Health": True})
        user.ask("confirm", address="edna@post.example", label="Mother")
        user.remove_addon()
    mailmind("install", env=as_user(thunderbird.home))
    requests = spy_on(thunderbird)
    with thunderbird:
        user.turn_on()
        assert has_the_choices(user)
    assert len({request["profile"] for request in requests() if request["action"] == "hello"}) == 1
    original = user.store()

    copy = Thunderbird(thunderbird.home, screen, {}, ME, "copy")
    shutil.copytree(thunderbird.profile, copy.profile, dirs_exist_ok=True, ignore=shutil.ignore_patterns("lock"))
    with copy:
        assert has_the_choices(User(copy))
        assert len(list(stores.iterdir())) == 2
        User(copy).ask("erase")
        assert files_with("walrus", stores) == files_with("walrus", original) != []
    with thunderbird:
        assert has_the_choices(user)
        user.ask("erase")
        assert files_with("walrus", stores) == files_with("edna", stores) == []
    assert "axolotl" not in str(requests()).lower()


def test_two_profiles_get_their_own_stores_back_after_uninstalling(tmp_path, screen):
    home, labels = tmp_path / "home", {"work": "Colleague", "private": "Friend"}
    profiles = {name: Thunderbird(home, screen, {"Kept": [compose()]}, ME, name) for name in labels}
    (home / ".thunderbird/profiles.ini").write_text(
        "".join(f"[Profile{n}]\nName={name}\nIsRelative=1\nPath={name}\nDefault={n}\n" for n, name in enumerate(labels))
    )

    def install():
        mailmind("install", env=as_user(home))
        for thunderbird in profiles.values():
            add_to_profile(thunderbird.profile)

    install()
    for name, thunderbird in profiles.items():
        with thunderbird:
            User(thunderbird).ask("confirm", address="ann@north.example", label=labels[name])
            User(thunderbird).remove_addon()
    mailmind("uninstall", env=as_user(home))
    install()
    for name, thunderbird in reversed(profiles.items()):
        with thunderbird:
            User(thunderbird).turn_on()
            assert User(thunderbird).ask("people")["people"][0]["label"] == labels[name]
