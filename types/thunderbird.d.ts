// The part of Thunderbird's Manifest V3 API that the add-on and the demo use, as its schemas give it for 140.
// The published typings stop at 127 and describe Manifest V2.

interface Listenable<Listener> {
  addListener(listener: Listener): void;
  removeListener(listener: Listener): void;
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
  identities: { email?: string }[];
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
  headersOnly: boolean;
  read: boolean;
  flagged: boolean;
  junk: boolean;
  tags: string[];
  folder?: MailFolder;
}

interface MessageProperties {
  read?: boolean;
  flagged?: boolean;
  junk?: boolean;
  tags?: string[];
}

// For pages that show a subject. It never goes to the host.
interface ShownHeader extends MessageHeader {
  subject: string;
}

interface Tab {
  /** Without a permission, only for the add-on's own pages. */
  url?: string;
  id: number;
  windowId: number;
  type: string;
}

interface MenuClick {
  menuItemId: string;
  selectedFolders?: MailFolder[];
  selectedMessages?: MessageList;
}

interface Changing {
  onCreated: Listenable<() => void>;
  onDeleted: Listenable<() => void>;
  onUpdated: Listenable<() => void>;
}

interface Button {
  openPopup(options: { windowId: number }): Promise<boolean>;
  setLabel(details: { tabId?: number; label: string | null }): Promise<void>;
  setTitle(details: { tabId?: number; title: string | null }): Promise<void>;
  setBadgeText(details: { text: string }): Promise<void>;
  setBadgeBackgroundColor(details: { color: string }): Promise<void>;
}

interface MailTab {
  tabId: number;
  windowId: number;
  displayedFolder?: MailFolder;
}

interface DraftDetails {
  type: "draft" | "new" | "redirect" | "reply" | "forward";
  identityId: string;
  relatedMessageId?: number;
  from?: string;
  to: string[];
  cc: string[];
  bcc: string[];
  subject: string;
  plainTextBody: string;
  // Present if encryption is turned on, or if the identity has a key or a certificate.
  selectedEncryptionTechnology?: object;
}

interface SendOutcome {
  mode: "sendNow" | "sendLater";
  error?: string;
  headerMessageId?: string;
  messages: MessageHeader[];
}

interface MessageQuery {
  folderId?: string;
  fromDate?: Date;
  toDate?: Date;
  subject?: string;
  author?: string;
  recipients?: string;
  messagesPerPage?: number;
  autoPaginationTimeout?: number;
  tags?: { mode: "any"; tags: Record<string, boolean> };
}

interface MessageList {
  id: string | null;
  messages: MessageHeader[];
}

interface Port {
  sender?: { url?: string };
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
  accounts: Changing & {
    list(includeSubFolders: boolean): Promise<MailAccount[]>;
  };
  action: Button;
  addressBooks: {
    list(): Promise<{ id: string; name: string; remote?: boolean }[]>;
    contacts: Changing & { list(bookId: string): Promise<{ vCard: string }[]> };
  };
  alarms: {
    create(name: string, info: { when?: number; periodInMinutes?: number }): void;
    onAlarm: Listenable<(alarm: { name: string }) => void>;
  };
  commands: {
    onCommand: Listenable<(name: string, tab: Tab) => void>;
  };
  compose: {
    getComposeDetails(tabId: number): Promise<DraftDetails>;
    onBeforeSend: Listenable<(tab: Tab) => void>;
    onAfterSend: Listenable<(tab: Tab, outcome: SendOutcome) => void>;
  };
  composeAction: Button;
  downloads: {
    download(options: { url: string; filename: string; saveAs: boolean }): Promise<number>;
  };
  folders: Changing & {
    create(parentId: string, name: string): Promise<MailFolder>;
    getFolderCapabilities(folderId: string): Promise<{ canDeleteMessages?: boolean }>;
    getFolderInfo(folderId: string): Promise<{ totalMessageCount: number }>;
    query(query: { isRoot?: boolean; isVirtual?: boolean; canAddMessages?: boolean }): Promise<MailFolder[]>;
    onCopied: Listenable<FolderPairListener>;
    onMoved: Listenable<FolderPairListener>;
    onRenamed: Listenable<FolderPairListener>;
    onFolderInfoChanged: Listenable<(folder: MailFolder, info: { totalMessageCount?: number }) => void>;
  };
  i18n: {
    getMessage(name: string, substitutions?: string[]): string;
  };
  identities: Changing & {
    get(identityId: string): Promise<{ accountId?: string } | null>;
  };
  idle: {
    setDetectionInterval(seconds: number): void;
    onStateChanged: Listenable<(state: string) => void>;
  };
  mailTabs: {
    create(properties: { displayedFolderId: string }): Promise<MailTab>;
    get(tabId: number): Promise<MailTab>;
    getSelectedMessages(tabId: number): Promise<MessageList>;
    onSelectedMessagesChanged: Listenable<(tab: Tab, messages: MessageList) => void>;
    query(query: object): Promise<MailTab[]>;
    onDisplayedFolderChanged: Listenable<(tab: Tab, folder?: MailFolder) => void>;
    setSelectedMessages(tabId: number, messageIds: number[]): Promise<void>;
    update(tabId: number, properties: { displayedFolderId: string }): Promise<MailTab>;
  };
  menus: {
    create(properties: { id: string; title: string; contexts: string[] }): void;
    removeAll(): Promise<void>;
    onClicked: Listenable<(info: MenuClick, tab: Tab) => void>;
  };
  messageDisplay: {
    open(properties: { messageId: number }): Promise<Tab>;
    getDisplayedMessages(tabId?: number): Promise<MessageList>;
    onMessagesDisplayed: Listenable<(tab: Tab, messages: MessageList) => void>;
  };
  messageDisplayAction: Button;
  messages: {
    query(query: MessageQuery): Promise<MessageList>;
    abortList(listId: string): Promise<void>;
    archive(messageIds: number[]): Promise<void>;
    copy(messageIds: number[], folderId: string, options: { isUserAction: boolean }): Promise<void>;
    update(messageId: number, properties: MessageProperties): Promise<void>;
    list(folderId: string): Promise<MessageList>;
    continueList(listId: string): Promise<MessageList>;
    get(messageId: number): Promise<MessageHeader>;
    getRaw(messageId: number, options: { data_format: "BinaryString"; decrypt: false }): Promise<string>;
    move(messageIds: number[], folderId: string, options: { isUserAction: boolean }): Promise<void>;
    onCopied: Listenable<ListPairListener>;
    onDeleted: Listenable<(messages: MessageList) => void>;
    onMoved: Listenable<ListPairListener>;
    onNewMailReceived: {
      addListener(listener: (folder: MailFolder, messages: MessageList) => void, monitorAllFolders: boolean): void;
    };
    onUpdated: Listenable<(message: MessageHeader, now: MessageProperties, before: MessageProperties) => void>;
    tags: {
      list(): Promise<{ key: string; tag: string; ordinal: string }[]>;
      create(key: string, label: string, colour: string): Promise<string>;
      update(key: string, properties: { tag?: string; ordinal?: string }): Promise<void>;
      delete(key: string): Promise<void>;
      onCreated: Listenable<() => void>;
      onUpdated: Listenable<() => void>;
      onDeleted: Listenable<() => void>;
    };
  };
  notifications: {
    create(options: { type: "basic"; iconUrl: string; title: string; message: string }): Promise<string>;
    onClicked: Listenable<(id: string) => void>;
  };
  extension: {
    getBackgroundPage(): { answer?: (request: object) => Promise<any> } | null;
    getViews(filter: { type: "popup" }): Window[];
  };
  runtime: {
    connect(): Port;
    connectNative(name: string): Port;
    getManifest(): { homepage_url?: string };
    getPlatformInfo(): Promise<{ os: string; arch: string }>;
    sendMessage(message: object): Promise<any>;
    onConnect: Listenable<(port: Port) => void>;
    onInstalled: Listenable<(details: { reason: string }) => void>;
    onMessage: Listenable<(message: any) => Promise<unknown>>;
    onStartup: Listenable<() => void>;
  };
  spaces: {
    create(name: string, url: string, button: SpaceButton): Promise<{ id: number }>;
    query(query: { isSelfOwned: boolean }): Promise<{ id: number }[]>;
    update(spaceId: number, change: SpaceButton | { url: string }): Promise<void>;
    open(spaceId: number): Promise<Tab>;
  };
  storage: {
    local: {
      get<Values extends object>(defaults: Values): Promise<Values>;
      set(values: object): Promise<void>;
    };
  };
  tabs: {
    get(tabId: number): Promise<Tab>;
    remove(tabIds: number[]): Promise<void>;
    query(query: {
      active?: boolean;
      lastFocusedWindow?: boolean;
      spaceId?: number;
      windowType?: "popup";
    }): Promise<Tab[]>;
    update(tabId: number, properties: { active?: boolean; url?: string }): Promise<Tab>;
    onCreated: Listenable<(tab: Tab) => void>;
    onRemoved: Listenable<(tabId: number) => void>;
  };
  windows: {
    create(data: {
      type: "popup";
      url: string;
      allowScriptsToClose?: boolean;
      width: number;
      height: number;
    }): Promise<unknown>;
    openDefaultBrowser(url: string): Promise<void>;
    update(windowId: number, properties: { focused: boolean }): Promise<unknown>;
  };
};
