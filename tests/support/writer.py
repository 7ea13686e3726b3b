"""Writing and sending mail, by the keyboard."""

from tests.support.waiting import wait_for

_WINDOW = 'const writing = Services.wm.getMostRecentWindow("msgcompose");'
_LABEL = 'return writing?.document.querySelector("[id^=mailmind_][id$=composeAction-toolbarbutton]")?.label;'


class Writer:
    def __init__(self, office):
        self._office, self._thunderbird, self._screen = office, office.thunderbird, office.screen

    def begin(self, key="ctrl+n"):
        self._thunderbird.chrome("tabmail.switchToTab(0);")
        self._screen.press(key)
        wait_for(lambda: self.chrome("return !!writing?.composeEditorReady;"))
        self.chrome("writing.moveTo(60, 40); writing.resizeTo(1000, 620);")
        self._screen.focus("^Write:")
        wait_for(lambda: self.chrome("return Services.focus.activeWindow == writing;"))

    def reply(self, raw, folder="Inbox"):
        self._office.show(raw, folder)
        self.begin("ctrl+r")

    def chrome(self, body, *args):
        """`writing` is the window."""
        return self._thunderbird.chrome(_WINDOW + body, *args)

    def wait_for_label(self, label):
        try:
            wait_for(lambda: self.chrome(_LABEL) == label, 15)
        except TimeoutError:
            raise AssertionError(f"the button says {self.chrome(_LABEL)!r}, not {label!r}") from None

    def send(self):
        """Returns the message as the server got it."""
        return self.when_sent(lambda: self.close_with("ctrl+Return"))

    def when_sent(self, sending):
        envelopes = self._office.smtp.envelopes
        count = len(envelopes)
        sending()
        wait_for(lambda: len(envelopes) > count)
        return envelopes[-1].content

    def close_with(self, key):
        self._screen.press(key)
        self._wait_until_closed()

    def discard(self):
        self.chrome("writing?.close();")
        self._wait_until_closed()

    def _wait_until_closed(self):
        wait_for(lambda: self.chrome("return !writing;"))
        self._screen.focus("Mozilla Thunderbird$")
