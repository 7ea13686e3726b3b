"""Times every feature through the command line, the port and real Thunderbird."""
