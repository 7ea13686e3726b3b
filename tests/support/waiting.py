import socket
import time


def wait_for(test, seconds=60):
    """The first true value of `test`."""
    end, pause = time.monotonic() + seconds, 0.03
    while not (value := test()):
        if time.monotonic() > end:
            raise TimeoutError(f"still {value!r} after {seconds} s")
        time.sleep(pause)
        # Asking takes processor time from what is being waited for.
        pause = min(1.3 * pause, 0.3)
    return value


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
