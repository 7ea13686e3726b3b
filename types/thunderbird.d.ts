// The part of Thunderbird's Manifest V3 API that the add-on and the demo use, as its schemas give it for 140.
// The published typings stop at 127 and describe Manifest V2.

interface Listenable<Listener> {
  addListener(listener: Listener): void;
}

interface MailFolder {
  id: string;
  accountId?: string;
  name: string;
  specialUse: string[];
  isVirtual: boolean;
  subFolders?: MailFolder[];
}

interface MailAccount {
  id: string;
  name: string;
  type: string;
  identities: { email: string }[];
  rootFolder: MailFolder;
}

// `subject` is left out on purpose: Thunderbird overwrites it with an encrypted message's real subject.
interface MessageHeader {
  id: number;
  headerMessageId: string;
  date: Date;
  author: string;
  recipients: string[];
  ccList: string[];
  size: number;
  external: boolean;
  folder?: MailFolder;
}

interface MessageList {
  id: string | null;
  messages: MessageHeader[];
}

interface Port {
  error?: { message: string } | null;
  postMessage(message: object): void;
  disconnect(): void;
  onMessage: Listenable<(message: any) => void>;
  onDisconnect: Listenable<(port: Port) => void>;
}

interface SpaceButton {
  title?: string;
  badgeText?: string;
  badgeBackgroundColor?: string;
}

type FolderPairListener = (before: MailFolder, after: MailFolder) => void;
type ListPairListener = (before: MessageList, after: MessageList) => void;

declare const messenger: {
  accounts: {
    list(includeSubFolders: boolean): Promise<MailAccount[]>;
    onCreated: Listenable<() => void>;
    onDeleted: Listenable<() => void>;
  };
  folders: {
    getFolderInfo(folderId: string): Promise<{ totalMessageCount: number }>;
    query(query: { isRoot?: boolean; canAddMessages?: boolean }): Promise<MailFolder[]>;
    onCreated: Listenable<(folder: MailFolder) => void>;
    onCopied: Listenable<FolderPairListener>;
    onDeleted: Listenable<(folder: MailFolder) => void>;
    onMoved: Listenable<FolderPairListener>;
    onRenamed: Listenable<FolderPairListener>;
    onUpdated: Listenable<FolderPairListener>;
    onFolderInfoChanged: Listenable<(folder: MailFolder, info: { totalMessageCount?: number }) => void>;
  };
  i18n: {
    getMessage(name: string, substitutions?: string[]): string;
  };
  mailTabs: {
    query(query: object): Promise<{ tabId: number }[]>;
    setSelectedMessages(tabId: number, messageIds: number[]): Promise<void>;
    update(tabId: number, properties: { displayedFolderId: string }): Promise<unknown>;
  };
  menus: {
    create(properties: { id: string; title: string; contexts: string[] }): void;
    removeAll(): Promise<void>;
    onClicked: Listenable<(info: { selectedFolders?: MailFolder[] }) => void>;
  };
  messageDisplay: {
    getDisplayedMessages(tabId?: number): Promise<MessageList>;
  };
  messages: {
    list(folderId: string): Promise<MessageList>;
    continueList(listId: string): Promise<MessageList>;
    get(messageId: number): Promise<MessageHeader>;
    getRaw(messageId: number, options: { data_format: "BinaryString"; decrypt: false }): Promise<string>;
    move(messageIds: number[], folderId: string, options: { isUserAction: boolean }): Promise<void>;
    onCopied: Listenable<ListPairListener>;
    onDeleted: Listenable<(messages: MessageList) => void>;
    onMoved: Listenable<ListPairListener>;
    onNewMailReceived: Listenable<(folder: MailFolder, messages: MessageList) => void>;
  };
  runtime: {
    connect(): Port;
    connectNative(name: string): Port;
    sendMessage(message: object): Promise<any>;
    onConnect: Listenable<(port: Port) => void>;
    onInstalled: Listenable<(details: { reason: string }) => void>;
    onMessage: Listenable<(message: any) => Promise<unknown>>;
    onStartup: Listenable<() => void>;
  };
  spaces: {
    create(name: string, url: string, button: SpaceButton): Promise<{ id: number }>;
    query(query: { isSelfOwned: boolean }): Promise<{ id: number }[]>;
    update(spaceId: number, button: SpaceButton): Promise<void>;
    open(spaceId: number): Promise<unknown>;
  };
  storage: {
    local: {
      get<Values extends object>(defaults: Values): Promise<Values>;
      set(values: object): Promise<void>;
    };
  };
  tabs: {
    query(query: { active: boolean; currentWindow: boolean }): Promise<{ id: number }[]>;
    update(tabId: number, properties: { active: boolean }): Promise<unknown>;
  };
};
