"""A real SMTP server on the loopback address, which keeps what it is given."""

from aiosmtpd.controller import Controller

from tests.support.waiting import free_port


class Smtp:
    def __enter__(self):
        self.port, self.envelopes = free_port(), []
        self._controller = Controller(self, hostname="127.0.0.1", port=self.port, server_hostname="test.example")
        self._controller.start()
        return self

    def __exit__(self, *_):
        self._controller.stop()

    async def handle_DATA(self, _server, _session, envelope):
        self.envelopes.append(envelope)
        return "250 Kept"
