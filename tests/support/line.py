"""A line to an IMAP server on which one message never arrives."""

import socket
import threading
from contextlib import suppress


class StallingLine:
    def __init__(self, server_port, marker):
        """A connection falls silent at the first answer that holds `marker`."""
        self._server_port, self._marker = server_port, marker
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port, self._sockets, self.stalls = self._listener.getsockname()[1], [self._listener], 0

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        for one in self._sockets:
            with suppress(OSError):
                one.shutdown(socket.SHUT_RDWR)
            one.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                server = socket.create_connection(("127.0.0.1", self._server_port))
                self._sockets += [client, server]
                for ends in ((client, server), (server, client)):
                    threading.Thread(target=self._pass_on, args=ends, daemon=True).start()

    def _pass_on(self, source, target):
        with suppress(OSError):
            while data := source.recv(65536):
                if self._marker in data:
                    self.stalls += 1
                    return
                target.sendall(data)
            target.shutdown(socket.SHUT_RDWR)
