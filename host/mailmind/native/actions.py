"""What each request does."""

from dataclasses import asdict

from mailmind import __version__
from mailmind.assistant import Assistant
from mailmind.errors import Code, MailMindError
from mailmind.folders.folder import Folder
from mailmind.folders.network.design import Design
from mailmind.mail.message import MAX_BYTES, parse_message
from mailmind.native import protocol
from mailmind.native.framing import MAX_REPLY
from mailmind.store.locations import profile_store
from mailmind.store.records import Mail


class Session:
    """One connection, and the store of the Thunderbird profile at its other end."""

    def __init__(self) -> None:
        self._assistant: Assistant | None = None

    def perform(self, request: protocol.Request) -> protocol.Result:
        if isinstance(request, protocol.Hello):
            return self._hello(request)
        if (assistant := self._assistant) is None:
            raise MailMindError(Code.HANDSHAKE_REQUIRED, "Send `hello` with a profile first.")
        match request:
            case protocol.Suggest():
                return _suggest(assistant, request)
            case protocol.Learn():
                mails = [Mail(m.key, m.raw.encode("latin-1"), m.provisional) for m in request.messages]
                wanted, unreadable = assistant.learn(request.folder, mails)
                return protocol.Learned(wanted=wanted, unreadable=unreadable)
            case protocol.Status():
                return _status(assistant, request.offset)
            case protocol.Settings():
                if request.network:
                    assistant.set_network_design(Design(**request.network.model_dump()))
                return protocol.CurrentSettings(network=protocol.NetworkDesign(**asdict(assistant.network_design)))
            case protocol.SetFolders():
                folders = [Folder(f.key, f.path, f.account, tuple(f.special_use), f.virtual) for f in request.folders]
                assistant.set_folders(folders, request.renamed)
                assistant.set_own_addresses(request.own_addresses)
            case protocol.Forget():
                assistant.forget(request.folder, request.keys)
            case protocol.KeepOnly():
                assistant.keep_only(request.folder, request.keys, request.listed)
            case protocol.Settle():
                assistant.settle(rebuild=request.rebuild)
        return protocol.Done()

    def close(self) -> None:
        if self._assistant:
            self._assistant.close()

    def _hello(self, request: protocol.Hello) -> protocol.Welcome:
        if request.protocol != protocol.PROTOCOL_VERSION:
            raise MailMindError(
                Code.PROTOCOL_MISMATCH,
                f"The add-on speaks protocol {request.protocol}, but MailMind {__version__} speaks "
                f"{protocol.PROTOCOL_VERSION}. Run `mailmind install` and restart Thunderbird.",
            )
        if request.profile:
            if self._assistant:
                raise MailMindError(Code.BAD_REQUEST, "A profile is already open. Use one connection for each.")
            self._assistant = Assistant(profile_store(request.profile))
        return protocol.Welcome(protocol=protocol.PROTOCOL_VERSION, max_message_bytes=MAX_BYTES)


def _suggest(assistant: Assistant, request: protocol.Suggest) -> protocol.Suggested:
    message = parse_message(request.raw.encode("latin-1"))
    ranking = assistant.suggest(message, request.limit, request.folder, request.account)
    folders = [
        protocol.SuggestedFolder(
            key=s.folder.key,
            path=s.folder.path,
            account=s.folder.account,
            probability=s.probability,
            reason=s.reason,
        )
        for s in ranking.suggestions
    ]
    return protocol.Suggested(folders=folders, unsure=ranking.unsure)


def _status(assistant: Assistant, offset: int) -> protocol.FolderPage:
    page: list[protocol.FolderState] = []
    size = 0
    for number, status in enumerate(assistant.status()[offset:], offset):
        if size > MAX_REPLY // 2:
            return protocol.FolderPage(folders=page, next=number)
        page.append(protocol.FolderState(**status._asdict()))
        size += len(page[-1].model_dump_json().encode())
    return protocol.FolderPage(folders=page, next=None)
