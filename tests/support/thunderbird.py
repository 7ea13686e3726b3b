"""Drives a real Thunderbird, with a throwaway HOME and profile, through Marionette."""

import json
import os
import re
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from marionette_driver.errors import UnexpectedAlertOpen
from marionette_driver.marionette import Marionette

from mailmind.demo.profile import ENVIRONMENT, add_preferences, write_profile
from mailmind.install.addon import add_to_profile, addon_id
from mailmind.install.host import manifest_file, register_host
from mailmind.install.thunderbird import find_thunderbird
from tests.support.screen import HEIGHT, WIDTH
from tests.support.waiting import free_port, is_listening, wait_for

_SCRIPT_SECONDS = 60
_CHROME = """
    const {MailServices} = ChromeUtils.importESModule("resource:///modules/MailServices.sys.mjs");
    const win = Services.wm.getMostRecentWindow("mail:3pane"), tabmail = win.document.getElementById("tabmail");
    const sleep = ms => new Promise(wake => win.setTimeout(wake, ms));
    // Thunderbird 140 gives special folders their display names, such as Outbox for "Unsent Messages".
    const isCalled = name => folder =>
        folder.name.toLowerCase() == name.toLowerCase() || folder.URI.endsWith("/" + encodeURIComponent(name));
    const folderAt = (account, path) => path.split("/").reduce(
        (parent, name) => parent?.subFolders.find(isCalled(name)),
        MailServices.accounts.getAccount(account).incomingServer.rootFolder);
    const args = [...arguments], done = args.pop();
    (async () => { BODY })().then(value => done({value: JSON.stringify(value ?? null)}), e => done({error: `${e}`}));
"""
_PAGE = """
    const args = JSON.parse(arguments[0]);
    return (async () => { BODY })().then(value => JSON.stringify(value ?? null), e => { throw new Error(e.message); });
"""
_FIND_VIEW = """
    const extension = WebExtensionPolicy.getByID(args[0])?.extension;
    // After a restart, Thunderbird 140 opens the space beside the tab that it has restored.
    const views = [...extension?.views ?? []].filter(view => view.viewType == args[1]);
    const view = views.find(view => view.xulBrowser == tabmail.currentTabInfo.browser) ?? views.at(-1);
    const context = view?.xulBrowser?.browsingContext;
"""
_PROFILES = "[Profile0]\nName={0}\nIsRelative=1\nPath={0}\nDefault=1\n"
LOCAL, IMAP = "account1", "account2"


class Thunderbird:
    """`with` starts it. Entering again is a restart on the same profile."""

    warm_start = None
    """The tests set this. The benchmarks start Thunderbird as users do."""

    def __init__(self, home, screen, mailbox, owner, name="test"):
        self.home, self.screen = Path(home), screen
        self.profile = self.home / ".thunderbird" / name
        write_profile(self.profile, mailbox, owner)
        (self.profile.parent / "profiles.ini").write_text(_PROFILES.format(name))
        # Marionette turns this on, and real key presses then miss popups.
        add_preferences(self.profile, {"focusmanager.testmode": False, "devtools.console.stdout.content": True})
        self.environment = ENVIRONMENT | {"PATH": os.defpath, "HOME": str(home), "LANG": "C.UTF-8"}
        self.dismisses_alerts = False
        """For a server's complaints about folders that another client has renamed."""
        self._owner, self._unindexed, self._has_imap = owner, list(mailbox), False

    def install(self):
        """What `mailmind install` does, without the two seconds of its checks."""
        register_host(self.home)
        add_to_profile(self.profile)
        if self.warm_start:
            self.warm_start.prepare(self)
        # Debian turns this off, and Mozilla's own builds do not.
        add_preferences(self.profile, {"javascript.options.baselinejit": True})

    def add_imap(self, port, **settings):
        self._has_imap = True
        server = {"type": "imap", "hostname": "127.0.0.1", "port": port, "userName": "me", "name": "Work"}
        server |= {"socketType": 0, "authMethod": 3, "login_at_startup": False, "spamLevel": 0, **settings}
        server["directory-rel"] = "[ProfD]ImapMail/127.0.0.1"
        add_preferences(self.profile, {f"mail.server.server2.{name}": value for name, value in server.items()})
        account = {"mail.account.account2.server": "server2", "mail.account.account2.identities": "id2"}
        account |= {"mail.accountmanager.accounts": f"{LOCAL},{IMAP}", "mail.identity.id2.useremail": self._owner}
        add_preferences(self.profile, account)

    def add_smtp(self, port):
        """For the IMAP account, which keeps its copies in Sent."""
        server = {"hostname": "127.0.0.1", "port": port, "authMethod": 1, "try_ssl": 0}
        add_preferences(self.profile, {f"mail.smtpserver.smtp1.{name}": value for name, value in server.items()})
        sending = {
            "mail.smtpservers": "smtp1",
            "mail.smtp.defaultserver": "smtp1",
            "mail.warn_on_send_accel_key": False,
        }
        sending |= {"mail.identity.id2.fcc_folder": "imap://me@127.0.0.1/Sent", "mail.identity.id2.valid": True}
        add_preferences(self.profile, sending | {"mail.accountmanager.defaultaccount": IMAP})

    def mark_all_read(self, path):
        """In a local folder, before the first start."""
        mbox = self.profile / "Mail/Local Folders" / path
        mbox.write_bytes(mbox.read_bytes().replace(b"X-Mozilla-Status: 0000", b"X-Mozilla-Status: 0001"))

    def replace_host(self, script):
        """Registers a shell script in the host's place."""
        program = self.home / "other-host"
        program.write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)
        manifest = manifest_file(self.home)
        manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"path": str(program)}))

    def __enter__(self):
        port = free_port()
        add_preferences(self.profile, {"marionette.port": port})
        command = [find_thunderbird(), "--no-remote", "--profile", self.profile]
        command += ["--marionette", "--remote-allow-system-access"]
        with (self.home / "thunderbird.log").open("ab") as log:
            environment = self.environment | {"DISPLAY": self.screen.display}
            self._process = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
        try:
            wait_for(lambda: is_listening(port), 90)
            self._marionette = Marionette("127.0.0.1", port=port, socket_timeout=_SCRIPT_SECONDS + 10)
            self._marionette.start_session()
            self._marionette.set_context("chrome")
            self._marionette.timeout.script = _SCRIPT_SECONDS
            self.chrome("win.moveTo(0, 0); win.resizeTo(args[0], args[1]);", WIDTH, HEIGHT)
            if self.warm_start:
                self.warm_start.note_started(self)
            self.screen.focus("Thunderbird$")
            if self._has_imap:
                # Given before anything connects, and saved for a restart, because a prompt would block the test.
                self.chrome("""const server = MailServices.accounts.getIncomingServer("server2");
                    const login = Cc["@mozilla.org/login-manager/loginInfo;1"].createInstance(Ci.nsILoginInfo);
                    login.init("imap://127.0.0.1", null, "imap://127.0.0.1", "me", "secret", "", "");
                    await Services.logins.addLoginAsync(login).catch(() => "it is there already");
                    server.password = "secret";
                    server.performExpand(null);""")
            while self._unindexed:
                self.sync(LOCAL, self._unindexed.pop())
        except BaseException:
            self._process.kill()
            raise
        return self

    def __exit__(self, *_):
        try:
            self._marionette._send_message("Marionette:Quit", {"flags": ["eForceQuit"]})
            self._marionette.delete_session(send_request=False)
            self._process.wait(30)
            if self.warm_start:
                self.warm_start.note_ended(self)
        finally:
            self._process.kill()

    def restart(self):
        self.__exit__()
        self.__enter__()

    def chrome(self, body, *args):
        """Runs a function body with full privileges. In scope: args, win, tabmail, MailServices, folderAt, sleep."""
        script = _CHROME.replace("BODY", body)
        try:
            result = self._marionette.execute_async_script(script, script_args=args, sandbox="system")
        except UnexpectedAlertOpen:
            result = None
        if result is None and self.dismisses_alerts:
            return self.chrome(body, *args)
        if result is None or "error" in result:
            raise RuntimeError(result["error"] if result else "a modal dialog interrupted the script")
        return json.loads(result["value"])

    def has_page(self, kind):
        return self.chrome(_FIND_VIEW + "return !!context?.currentWindowGlobal;", addon_id(), kind)

    def page(self, kind, body, *args):
        """Runs a function body in the add-on's "popup" or "tab" page, through Marionette's actor."""
        run = """return context.currentWindowGlobal.getActor("MarionetteCommands")
            .executeScript(args[2], [args[3]], {timeout: 3600000, newSandbox: true});"""
        script = _PAGE.replace("BODY", body)
        for last in (False, False, False, True):
            try:
                return json.loads(self.chrome(_FIND_VIEW + run, addon_id(), kind, script, json.dumps(args)))
            except RuntimeError as error:
                # The page may be on its way to another.
                if last or not re.search(
                    "destroyed|(context|currentWindowGlobal) is (undefined|null)|unloaded", str(error)
                ):
                    raise
            wait_for(lambda: self.has_page(kind))
        return None

    def sync(self, account, path):
        """What opening a folder does: index a local mbox, or fetch an IMAP folder's headers."""
        wait_for(lambda: self.chrome("return !!folderAt(...args);", account, path))
        self.chrome(
            """const folder = folderAt(...args);
            await new Promise(done => {
                const listener = {OnStartRunningUrl() {}, OnStopRunningUrl: done};
                if (folder instanceof Ci.nsIMsgImapMailFolder) {
                    // The listener is not called if an update is under way already.
                    sleep(3000).then(done);
                    return folder.updateFolderWithListener(null, listener);
                }
                try { folder.msgDatabase; done(); }
                catch { folder.QueryInterface(Ci.nsIMsgLocalMailFolder).parseFolder(null, listener); }
            });""",
            account,
            path,
        )

    def discover(self, present, absent=()):
        """Thunderbird asks the server for its folders, as at its start, until these paths have come and gone."""
        script = """const server = MailServices.accounts.getIncomingServer("server2");
            server.closeCachedConnections();
            server.performExpand(null);
            await sleep(400);
            return args[1].every(path => folderAt(args[0], path)) && !args[2].some(path => folderAt(args[0], path));"""
        wait_for(lambda: self.chrome(script, IMAP, list(present), list(absent)))

    def select(self, *message_ids):
        """In the list that is shown, whether or not there is a message pane."""
        self.chrome(
            """tabmail.switchToTab(0);
            const {gDBView, threadTree} = tabmail.currentAbout3Pane;
            const find = () => [...Array(gDBView.rowCount).keys()]
                .filter(row => args.includes(gDBView.getMsgHdrAt(row).messageId));
            while (find().length < args.length) await sleep(50);
            threadTree.selectedIndices = find();
            threadTree.table.body.focus();
            await sleep(300);""",
            *message_ids,
        )

    def subjects(self, path, account=LOCAL):
        return self.chrome("return [...folderAt(...args).messages].map(m => m.mime2DecodedSubject);", account, path)

    def count(self, path, account=LOCAL):
        return self.chrome("return folderAt(...args)?.getTotalMessages(false) ?? null;", account, path)

    def tags(self, path, message_id, account=LOCAL):
        """The labels of a message's tags, or None if it is not there."""
        script = """const header = folderAt(args[0], args[1]).msgDatabase.getMsgHdrForMessageID(args[2]);
            return header?.getStringProperty("keywords").split(" ").filter(MailServices.tags.isValidKey)
                .map(MailServices.tags.getTagForKey).sort();"""
        return self.chrome(script, account, path, message_id)

    def use_theme(self, name):
        """`light` or `dark`."""
        script = """const {AddonManager} = ChromeUtils.importESModule("resource://gre/modules/AddonManager.sys.mjs");
            await (await AddonManager.getAddonByID(`thunderbird-compact-${args[0]}@mozilla.org`)).enable();
            await sleep(500);"""
        self.chrome(script, name)

    def answer_file_dialogs(self, file):
        """From now on, each one that would open or save chooses this file."""
        script = """const file = Cc["@mozilla.org/file/local;1"].createInstance(Ci.nsIFile);
            file.initWithPath(args[0]);
            const picker = () => ({
                QueryInterface: ChromeUtils.generateQI(["nsIFilePicker"]),
                init(context, _, mode) { this.mode = mode; },
                appendFilter() {}, appendFilters() {}, appendRawFilter() {},
                file, fileURL: Services.io.newFileURI(file),
                async open(callback) {
                    this.domFileOrDirectory = file.exists() ? await File.createFromNsIFile(file) : null;
                    callback.done(Ci.nsIFilePicker.returnOK);
                },
            });
            Components.manager.QueryInterface(Ci.nsIComponentRegistrar).registerFactory(
                Services.uuid.generateUUID(), "", "@mozilla.org/filepicker;1",
                {createInstance: id => picker().QueryInterface(id)});"""
        self.chrome(script, str(file))

    def hosts(self):
        found = []
        for process in psutil.Process(self._process.pid).children(recursive=True):
            # One that has just been killed is gone, or a zombie.
            with suppress(psutil.NoSuchProcess):
                found += [process] * ("mailmind-host" in " ".join(process.cmdline()))
        return found

    @contextmanager
    def frozen_host(self):
        (host,) = self.hosts()
        host.suspend()
        try:
            yield
        finally:
            with suppress(psutil.NoSuchProcess):
                host.resume()

    def show(self, path, message_id, account=LOCAL):
        """Selects a message in the mail tab, and waits until it is displayed."""
        self.chrome(
            """tabmail.switchToTab(0);
            const folder = folderAt(args[0], args[1]), pane = tabmail.currentAbout3Pane;
            if (pane.gFolder != folder) pane.displayFolder(folder);
            for (let tries = 0; tabmail.currentAboutMessage?.gMessage?.messageId != args[2]; tries++) {
                if (tries == 200) throw new Error("the message was not displayed");
                // Just after a move on IMAP, it may not be listed yet.
                const message = folder.msgDatabase.getMsgHdrForMessageID(args[2]);
                if (message) pane.selectMessage(message);
                await sleep(50);
            }
            // The header's buttons move about until the message has loaded.
            while (!tabmail.currentAboutMessage.msgLoaded) await sleep(20);
            await sleep(100);""",
            account,
            path,
            message_id,
        )

    def open_in_window(self):
        """Opens the displayed message in a window of its own."""
        self.chrome("""const {MailUtils} = ChromeUtils.importESModule("resource:///modules/MailUtils.sys.mjs");
            const opened = MailUtils.openMessageInNewWindow(tabmail.currentAboutMessage.gMessage);
            while (!opened.document.getElementById("messageBrowser")?.contentWindow.msgLoaded) await sleep(50);""")

    def errors(self):
        """What the add-on's scripts have thrown. Leaving a page that awaits an answer is noted too, and no fault."""
        return self.chrome("""return Services.console.getMessageArray()
            .filter(m => m instanceof Ci.nsIScriptError && !m.flags && m.sourceName?.startsWith("moz-extension:"))
            .map(m => m.message).filter(text => !/after context unloaded|context is inactive/.test(text));""")
