from tests.support.programs import Host


def entry(number, folder="Boats", brought_back=None):
    step = {"source": "Inbox", "folder": folder, "is_copy": False, "traces": ["1 2"], "marked_read": []}
    return {"id": f"e{number}", "time": float(number), "job": "message", "brought_back": brought_back, "steps": [step]}


def test_the_log_outlives_the_host_and_follows_a_renamed_folder():
    with Host() as host:
        host.greet("Inbox", "Boats", "Boats/Old")
        host.ask("log_filing", entry=entry(1, "Boats/Old"))
    with Host() as host:
        host.greet()
        folders = [{"key": path, "path": path} for path in ("Inbox", "Ships", "Ships/Old")]
        host.ask("set_folders", folders=folders, renamed={"Boats": "Ships"})
        assert host.ask("log")["entries"] == [entry(1, "Ships/Old")]


def test_undoing_goes_back_entry_by_entry_and_a_failed_filing_leaves_none():
    with Host() as host:
        host.greet()
        for one in (entry(1), entry(2), entry(3), entry(3) | {"steps": []}, entry(2, brought_back=1)):
            host.ask("log_filing", entry=one)
        assert host.ask("log")["entries"] == [entry(2, brought_back=1), entry(1)]
        assert host.ask("to_undo")["entry"] == entry(1)
        assert host.ask("to_undo", entry="e2")["entry"]["id"] == "e2"
