"""The native-messaging host that Thunderbird talks to."""
