from mailmind.demo.sample import OWNER
from tests.support.households import alert
from tests.support.mail import acquaintances, compose, message_id
from tests.support.programs import ROOT
from tests.support.thunderbird import LOCAL
from tests.support.waiting import wait_for

PAGES = {"welcome": "Messages learned", "overview": "would have been right", "review": "Unread and starred"}
PAGES |= {"check": "found none", "people": "Correspondents:", "folders": "Choir", "rules": "club.example"}
PAGES |= {"tags": "has a tag of your own", "tagging": "Messages looked at"}
PAGES |= {"log": "What MailMind has moved", "words": "Look up", "settings": "Local Folders"}
NARROW = 600
SERIOUS = """; const {violations} = await window.axe.run(document);
    return violations.filter(({impact}) => ["serious", "critical"].includes(impact))
        .map(({id, nodes}) => `${id}: ${nodes[0].html}`);"""
CLIPPED = """return [...document.querySelectorAll("body, button, summary, td, nav")]
    .filter(node => node.checkVisibility() && node.scrollWidth > node.clientWidth + 1).map(node => node.textContent);"""


def test_every_page_in_both_themes_has_no_serious_barrier_and_fits_a_narrow_window(install, sample, filed):
    """SCREENSHOTS keeps the pictures."""
    people = acquaintances(OWNER)
    sample["Inbox"] += [alert(days) for days in range(6)]
    thunderbird, user = install(sample | {"Archives": people["Inbox"], "Sent": people["Sent"]})
    thunderbird.mark_all_read("Inbox")
    with thunderbird:
        user.wait_until_learned(filed)
        user.ask("changeRule", add={"about": "domain", "value": "club.example", "folder": f"{LOCAL}://Choir"})
        for theme in ("light", "dark"):
            thunderbird.use_theme(theme)
            thunderbird.chrome("tabmail.switchToTab(1);")
            for page, words in PAGES.items():
                thunderbird.page(
                    "tab", "document.body.id = 'left'; location.href = args[0];", f"{page}.html?tag=$label1"
                )
                user.wait_to_see(words, "body:not(#left)")
                if page == "words":
                    user.click("tab", "#word")
                    user.screen.type("hello:mum\n")
                    user.wait_to_see("Mother", "tbody")
                elif page == "folders":
                    user.click("tab", ".folder-row[data-key$='/Choir'] summary")
                    user.wait_to_see("Not for now")
                user.screen.screenshot(f"{page}-{theme}")
                assert (page, barriers(thunderbird, "tab"), user.sees("tab", "#problem")) == (page, [], "")
                assert (page, thunderbird.page("tab", CLIPPED)) == (page, [])
            thunderbird.show("Inbox", "inbox.0@sample.example")
            user.pick()
            user.screen.screenshot(f"picker-{theme}")
            assert barriers(thunderbird, "popup") == []
            user.close_picker("Return" if theme == "light" else "Escape")
            if theme == "light":
                user.screen.press("alt+shift+z")
                wait_for(lambda: "The dormer again" in thunderbird.subjects("Inbox"))
                thunderbird.chrome("win.resizeTo(args[0], win.outerHeight);", NARROW)
        assert thunderbird.errors() == []


def barriers(thunderbird, page):
    return thunderbird.page(page, (ROOT / "node_modules/axe-core/axe.min.js").read_text("utf-8") + SERIOUS)


def test_markup_from_mail_stays_text_on_every_page(install):
    sender, folder, subject = '"<b>Eve</b> \\"x\\"" <"<i>eve"@odd.example>', "R&amp D 'x' <u>", "<img src=x> \x1b[2J"
    asked, *filed = (compose(sender, subject, to=OWNER, List_Id="&lt;u&gt;list") for _ in range(4))
    thunderbird, user = install({"Inbox": [asked], "Plain": filed, "Other": [compose("bob@south.example")]})
    marked_up = "return document.querySelectorAll('b, i, u, img:not(h1 img)').length;"
    with thunderbird:
        thunderbird.chrome("folderAt(args[0], 'Plain').rename(args[1], null);", LOCAL, folder)
        user.wait_until_learned({folder: 3, "Other": 1})
        for page, words in (("review", "<img src=x>"), ("people", "<i>eve"), ("folders", folder)):
            user.open_dashboard(page)
            user.wait_to_see(words)
            assert thunderbird.page("tab", marked_up) == 0
        user.open_picker("Inbox", message_id(asked))
        assert user.suggestions()[0]["path"] == folder
        assert thunderbird.page("popup", marked_up) == 0
