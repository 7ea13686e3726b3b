import sys
from contextlib import suppress

import psutil

from mailmind.install.addon import addon_id
from mailmind.install.host import manifest_file
from tests.support.programs import as_user, mailmind
from tests.support.waiting import wait_for

DORMER, ROOF = "inbox.0@sample.example", "Projects/Library Roof"
OTHER_VERSION = (
    "import mailmind.native.framing as p; p.PROTOCOL_VERSION = 2; import mailmind.native.main as m; m.main()"
)


def problem_shown(user, command="mailmind doctor"):
    user.open_picker("Inbox", DORMER)
    assert user.sees("popup", "#problem code") == command
    return user.sees("popup", "#problem-message")


def test_the_addon_alone_waits_for_the_host_and_then_names_each_of_its_faults(install, sample, filed):
    thunderbird, user = install(sample)
    manifest = manifest_file(thunderbird.home)
    registered = manifest.read_text()
    manifest.unlink()
    with thunderbird:
        user.wait_to_see("mailmind-linux.tar.gz", "#steps")
        user.screen.screenshot("helper")
        thunderbird.chrome("tabmail.closeOtherTabs(0);")
        assert "not installed" in problem_shown(user, command="")
        user.screen.screenshot("picker-host-missing")
        user.click("popup", "#get-helper")
        user.wait_to_see("install.sh", "#steps")
        user.wait_for_picker_to_close()

        manifest.write_text(registered)
        wait_for(lambda: user.sees("tab", "#try") and not user.sees("tab", "#problem"))
        user.wait_until_learned(filed)

        for script, words, command in (
            ("exit 3", "stopped, or could not start", "doctor"),
            ("echo hello; cat >/dev/null", "stopped, or could not start", "doctor"),
            (f"exec '{sys.executable}' -c '{OTHER_VERSION}'", "different versions", "install"),
        ):
            thunderbird.replace_host(script)
            for host in thunderbird.hosts():
                with suppress(psutil.NoSuchProcess):
                    host.kill()
            assert words in problem_shown(user, f"mailmind {command}")
            user.close_picker()

        problem_shown(user, "mailmind install")
        mailmind("install", env=as_user(thunderbird.home))
        user.click("popup", "#retry")
        wait_for(lambda: not user.sees("popup", "#problem"))
        user.close_picker()
        user.wait_until_learned(filed)
        user.open_picker("Inbox", DORMER)
        assert user.suggestions()[0]["path"] == ROOF


def test_a_killed_host_comes_back_and_a_frozen_one_is_reported(install, sample, filed):
    thunderbird, user = install(sample)

    with thunderbird:
        user.wait_until_learned(filed)
        thunderbird.hosts()[0].kill()
        user.open_picker("Inbox", DORMER)
        assert user.suggestions()[0]["path"] == ROOF
        user.close_picker()

        (frozen,) = thunderbird.hosts()
        frozen.suspend()
        try:
            assert "does not answer" in problem_shown(user)
        finally:
            frozen.kill()


def test_the_picker_wakes_a_suspended_background_page(install, sample, filed):
    thunderbird, user = install(sample)
    suspend = """const {extension} = WebExtensionPolicy.getByID(args[0]);
        await extension.terminateBackground({disableResetIdleForTest: true});
        return extension.backgroundState;"""
    with thunderbird:
        user.wait_until_learned(filed)
        thunderbird.show("Inbox", DORMER)
        # An open page would wake it by itself.
        thunderbird.chrome("tabmail.closeOtherTabs(0);")
        assert thunderbird.chrome(suspend, addon_id()) == "stopped"
        user.open_picker("Inbox", DORMER)
        assert user.suggestions()[0]["path"] == ROOF
