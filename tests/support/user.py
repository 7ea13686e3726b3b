"""What a person does and sees in Thunderbird with MailMind installed."""

import sqlite3
import time
from contextlib import closing

from mailmind.demo.profile import add_preferences
from mailmind.install.addon import addon_id
from tests.support.programs import as_user, mailmind
from tests.support.thunderbird import LOCAL
from tests.support.waiting import wait_for

_CENTRE = """const box = target.getBoundingClientRect(), view = target.ownerDocument.defaultView;
    return box.width && [view.mozInnerScreenX + box.x + box.width / 2,
                         view.mozInnerScreenY + box.y + box.height / 2];"""
_VISIBLE = """const node = document.querySelector(args[0]); return node?.checkVisibility() ? node.innerText : "";"""
_GROUPS = """return [...document.querySelectorAll(".group")].map(group => [
    `${group.classList[1]} ${group.querySelector(".path").textContent}`,
    [...group.querySelectorAll(".subject")].map(subject => subject.textContent)]);"""


class User:
    def __init__(self, thunderbird):
        self.thunderbird, self.screen = thunderbird, thunderbird.screen

    def install_in_used_profile(self):
        """The profile has been started before, and has Thunderbird's own rules for add-ons that appear in it."""
        add_preferences(self.thunderbird.profile, {"extensions.autoDisableScopes": 3})
        with self.thunderbird:
            pass
        mailmind("install", env=as_user(self.thunderbird.home))

    def turn_on(self):
        """What the switch in Add-ons and Themes does."""
        script = """const {AddonManager} = ChromeUtils.importESModule("resource://gre/modules/AddonManager.sys.mjs");
            const addon = await AddonManager.getAddonByID(args[0]);
            await addon?.enable();
            return addon?.isActive;"""
        wait_for(lambda: self.thunderbird.chrome(script, addon_id()))

    def remove_addon(self):
        """What Remove in Add-ons and Themes does. Thunderbird forgets all that the add-on has stored."""
        script = """const {AddonManager} = ChromeUtils.importESModule("resource://gre/modules/AddonManager.sys.mjs");
            await (await AddonManager.getAddonByID(args[0])).uninstall();
            await sleep(1000);"""
        self.thunderbird.chrome(script, addon_id())
        add_preferences(self.thunderbird.profile, {"extensions.autoDisableScopes": 3})

    def ask(self, command, **details):
        """What the dashboard gets from the background page."""
        script = "return messenger.runtime.sendMessage(window.JSON.parse(JSON.stringify(args[0])));"
        return self.thunderbird.page("tab", script, {"command": command, "details": details}).get("result")

    def wait_to_see(self, words, selector="body", page="tab"):
        try:
            wait_for(lambda: words in self.sees(page, selector))
        except TimeoutError:
            raise AssertionError(f"no {words!r} in {self.sees(page, 'body')!r}") from None

    def learned(self):
        """Messages whose text has been learned, by the path of each folder that mail is filed in."""
        folders = [f for f in (self.ask("status") or {"folders": []})["folders"] if f["role"] == "filing"]
        counts = {f["path"]: f["messages"] - f["provisional"] - f["skipped"] for f in folders}
        return {path: count for path, count in counts.items() if count}

    def wait_until_learned(self, counts, seconds=60):
        try:
            wait_for(lambda: self.learned() == counts and not self.sees("tab", "#progress"), seconds)
        except TimeoutError:
            raise AssertionError(f"learned {self.learned()}, not {counts}. {self.sees('tab', 'body')}") from None

    def open_picker(self, path, message_id, account=LOCAL):
        self.thunderbird.show(path, message_id, account)
        find = """const target = tabmail.currentAboutMessage.document
            .querySelector("[id^=mailmind_][id$=messageDisplayAction-toolbarbutton]"); if (!target) return null;"""
        # The button may get a shorter label at any moment. Its right end stays where it is.
        self.click_in_thunderbird(find, aim=_CENTRE.replace("box.width / 2", "box.width - 12"))
        self.wait_for_picker()

    def wait_for_picker(self):
        wait_for(lambda: self.thunderbird.has_page("popup"))
        wait_for(lambda: self.sees("popup", "#suggestions") or self.sees("popup", "#problem"))
        wait_for(lambda: self.thunderbird.page("popup", "return document.hasFocus();"))

    def pick(self):
        self.screen.press("alt+shift+s")
        self.wait_for_picker()

    def search(self, shortcut, text):
        """Types in the picker, after a look at it."""
        self.screen.press(shortcut)
        wait_for(lambda: self.thunderbird.page("popup", "return document.hasFocus();"))
        time.sleep(0.3)
        self.screen.type(text)
        if not text.endswith("\n"):
            wait_for(lambda: self.thunderbird.page("popup", "return document.querySelector('#search').value;") == text)

    def close_picker(self, key="Escape"):
        self.screen.press(key)
        self.wait_for_picker_to_close()

    def wait_for_picker_to_close(self):
        wait_for(lambda: not self.thunderbird.has_page("popup"))

    def suggestions(self):
        script = """return [...document.querySelectorAll("#suggestions li")].map(row => Object.fromEntries(
            ["path", "account", "confidence", "reason"]
                .map(name => [name, row.querySelector("." + name).textContent])));"""
        return self.thunderbird.page("popup", script)

    def preselected(self):
        return self.sees("popup", "[aria-selected=true] .path")

    def button_label(self):
        return self.thunderbird.chrome("""return tabmail.currentAboutMessage.document
            .querySelector("[id^=mailmind_][id$=messageDisplayAction-toolbarbutton]").label;""")

    def toolbar_button(self):
        """Its label and its badge."""
        return self.thunderbird.chrome("""
            const button = win.document.querySelector("#unifiedToolbar [extension^=mailmind]");
            const label = button.matches(".prefer-icon-only") ? "" : button.textContent.trim();
            return [label, button.getAttribute("badge") ?? ""];""")

    def notifications(self):
        """Where Thunderbird shows them itself, each is a small window."""
        return self.thunderbird.chrome("""return [...Services.wm.getEnumerator("alert:alert")]
            .map(alert => alert.document.getElementById("alertTextLabel")?.textContent ?? "");""")

    def dismiss_notifications(self):
        self.thunderbird.chrome('for (const alert of Services.wm.getEnumerator("alert:alert")) alert.close();')

    def store(self):
        (directory,) = self.thunderbird.home.glob(".local/share/mailmind/stores/*")
        return directory

    def arrivals_handled(self):
        """How many new messages MailMind has made up its mind about."""
        with closing(sqlite3.connect(self.store() / "mail.sqlite")) as database:
            return database.execute("SELECT count(*) FROM arrivals").fetchone()[0]

    def sees(self, page, selector):
        """The element's text, if it is visible."""
        return self.thunderbird.page(page, _VISIBLE, selector)

    def centre(self, page, selector):
        find = """const target = document.querySelector(args[0]); if (!target) return null;
            target.scrollIntoView({block: "center"});"""
        return wait_for(lambda: self.thunderbird.page(page, find + _CENTRE, selector))

    def click(self, page, selector):
        self.screen.click(*self.centre(page, selector))

    def click_in_thunderbird(self, find, *args, button=1, aim=_CENTRE):
        """`find` is a script that sets `target`."""
        self.screen.click(*wait_for(lambda: self.thunderbird.chrome(find + aim, *args)), button)

    def follow_link(self, name):
        self.thunderbird.page("tab", "document.body.id = 'left';")
        self.click("tab", f"main a[href='{name}.html']")
        wait_for(lambda: self.sees("tab", "body:not(#left) nav"))

    def open_words(self):
        self.open_dashboard("settings")
        self.click("tab", "#advanced summary")
        self.follow_link("words")

    def review_groups(self):
        """The subjects of each group's rows, by its kind and its name."""
        return dict(self.thunderbird.page("tab", _GROUPS))

    def focused(self):
        """What a screen reader says of the row that has the focus."""
        return self.thunderbird.page("tab", "return document.activeElement.ariaLabel;")

    def open_dashboard(self, name="overview"):
        find = """const target = win.document.querySelector("button[id^=mailmind_][id*=spacesButton]");
            if (!target) return null;"""
        self.click_in_thunderbird(find)
        wait_for(lambda: self.sees("tab", "h1") and self.thunderbird.page("tab", "return !document.hidden;"))
        self.thunderbird.page("tab", "document.body.id = 'left';")
        self.click("tab", f"nav a[href='{name}.html']")
        wait_for(lambda: self.sees("tab", f"body:not(#left) nav a[aria-current][href='{name}.html']"))
