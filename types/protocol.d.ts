// `python -m scripts.protocol_types` writes this file from the host's models. Do not edit it.

declare namespace Host {
  type AnsweredInfo = { raw: string; folder: string; };
  type Arrivals = { messages: number; named: number; right: number; };
  type Candidate = { address: string; name: string; evidence: Array<string>; };
  type ClassInUse = { id: string; name: string; implies: Array<string>; confirmed: number; is_tagged: boolean; };
  type ClassScore = { label: string; counts: [number, number]; factors: [number, number]; };
  type Companion = { name: string; date: number; folder: string; is_sent: boolean; };
  type Confusion = { folder: string; suggested: string; times: number; };
  type Design = { encoding: "characters" | "binary" | "one-hot"; two_layers: boolean; paper_schedule: boolean; subnets: boolean; };
  type Destination = { key: string; path: string; account: string; probability: number; by_rule: boolean; };
  type DraftFolder = { key: string; path: string; account: string; reason: string; };
  type Edit = { side: "sender" | "recipient"; label: string; count: number; };
  type Entry = { key: string; role: "filing" | "inbox" | "sent" | "archive" | "drafts" | "view" | "junk" | "trash"; can_change_role: boolean; excluded_by: string | null; may_be: string | null; is_new: boolean; has_landmark: boolean; marked_messages: number | null; };
  type EntryInfo = { id: string; time: number; job: "message" | "conversation" | "each" | "review" | "archive" | "sent"; brought_back: number | null; steps: Array<StepInfo>; };
  type FolderInfo = { key: string; path: string; account?: string; special_use?: Array<string>; virtual?: boolean; on_server?: boolean; };
  type FolderStatus = { key: string; path: string; account: string; role: "filing" | "inbox" | "sent" | "archive" | "drafts" | "view" | "junk" | "trash"; messages: number; provisional: number; skipped: number; outdated: number; };
  type LogEntry = { id: string; time: number; job: "message" | "conversation" | "each" | "review" | "archive" | "sent"; brought_back: number | null; steps: Array<Step>; };
  type MailInfo = { key: string; raw: string; provisional?: boolean; tags?: Array<string> | null; };
  type Misfiled = { name: string; date: number; folder: string; belongs_in: string; };
  type Move = { key: string; source: string | null; folder: string; path: string; time: number; probability: number; by_rule: boolean; state: "moved" | "undone" | "gone"; };
  type Naming = { about: "reference" | "list" | "organization" | "subject" | "person" | "people" | "family" | "newsletters" | "notices"; terms: Array<number>; people: Array<string>; firm: string; address: string; };
  type NamingInfo = { about: "reference" | "list" | "organization" | "subject" | "person" | "people" | "family" | "newsletters" | "notices"; terms: Array<number>; people: Array<string>; firm: string; address: string; };
  type NetworkDesign = { encoding: "characters" | "binary" | "one-hot"; two_layers: boolean; paper_schedule: boolean; subnets: boolean; };
  type NewFolder = { name: string; reason: string; parent: string | null; messages: number; };
  type Offer = { about: "reference" | "sender" | "list" | "domain"; value: string; tryout: Tryout; };
  type Period = { until: number; messages: number; right: number; sender_rule: number; };
  type Person = { address: string; other_addresses: Array<string>; name: string; received: number; sent: number; label: string; probability: number; user_is: string; confirmed: boolean; tag: string | null; evidence: Array<string>; in_words: string; user_in_words: string; };
  type Proposal = { name: string; reason: string; parent: string | null; members: Array<string>; signature: string; naming: Naming; example: string | null; };
  type Question = { label: string; text: string; has_several: boolean; };
  type RankedFolder = { key: string; path: string; account: string; probability: number; by_rule: boolean; unsure: boolean; };
  type Rule = { about: "reference" | "sender" | "list" | "domain"; value: string; folder: string; never: boolean; automatic_since: number | null; };
  type RuleInfo = { about: "reference" | "sender" | "list" | "domain"; value: string; folder: string; never?: boolean; automatic?: boolean; };
  type Step = { source: string; folder: string; is_copy: boolean; traces: Array<string>; marked_read: Array<string>; };
  type StepInfo = { source: string; folder: string; is_copy: boolean; traces: Array<string>; marked_read: Array<string>; };
  type SuggestedTag = { key: string; label: string; probability: number; reason: string; };
  type Suggestion = { key: string; path: string; account: string; probability: number; by_rule: boolean; reason: string; };
  type Tag = { key: string; label: string; colour: string; };
  type TagDefinition = { key: string; label: string; colour: string; former_keys: Array<string>; is_shared: boolean; };
  type TagReport = { key: string; label: string; messages: number; added: number; refused: number; threshold: Threshold | null; };
  type Threshold = { probability: number; sample: number; right: number; };
  type Tryout = { here: number; elsewhere: number; unfiled: number; mostly_in: string | null; };

  interface Actions {
    hello: {
      request: { protocol: number; profile?: string | null; own_addresses?: Record<string, Array<string>>; language?: string; };
      reply: { protocol: number; max_message_bytes: number; profile: string; directory: string; new: boolean; };
    };
    erase: {
      request: Record<string, never>;
      reply: Record<string, never>;
    };
    set_folders: {
      request: { folders: Array<FolderInfo>; unlisted_accounts?: Array<string>; own_addresses?: Record<string, Array<string>>; renamed?: Record<string, string>; };
      reply: Record<string, never>;
    };
    folders: {
      request: Record<string, never>;
      reply: { folders: Array<Entry>; excluded_marks: Array<number>; };
    };
    identify: {
      request: { folder: string; marks: Array<number>; };
      reply: Record<string, never>;
    };
    mark: {
      request: { folder: string; added?: Array<number>; removed?: Array<number>; messages?: number | null; };
      reply: Record<string, never>;
    };
    learn: {
      request: { folder?: string | null; messages: Array<MailInfo>; backlog?: boolean; };
      reply: { wanted: Array<number>; unreadable: number; };
    };
    skip: {
      request: { keys: Array<string>; for_good?: boolean; };
      reply: Record<string, never>;
    };
    retry_skipped: {
      request: { folders: Array<string>; };
      reply: Record<string, never>;
    };
    forget: {
      request: { folder: string; keys: Array<string>; };
      reply: Record<string, never>;
    };
    keep_only: {
      request: { folder: string; keys: Array<string>; };
      reply: Record<string, never>;
    };
    settle: {
      request: { rebuild?: boolean; };
      reply: Record<string, never>;
    };
    status: {
      request: Record<string, never>;
      reply: { folders: Array<FolderStatus>; messages: number; };
    };
    suggest: {
      request: { folder?: string | null; account?: string | null; limit?: number; raw: string; };
      reply: { folders: Array<Suggestion>; unsure: boolean; usually: "left" | "archived" | null; new_folder: NewFolder | null; };
    };
    rank: {
      request: { folder?: string | null; account?: string | null; limit?: number; messages: Array<MailInfo>; };
      reply: { rankings: Array<Array<RankedFolder>>; usually: Array<"left" | "archived" | null>; };
    };
    describe_folder: {
      request: { folder: string; };
      reply: { messages: number; latest: number | null; correspondents: Array<[string, number]>; };
    };
    track_record: {
      request: Record<string, never>;
      reply: { periods: Array<Period>; arrivals: Arrivals; confusions: Array<Confusion>; thresholds: Record<string, Threshold>; stopped: Array<string>; };
    };
    conversation: {
      request: { messages: Array<MailInfo>; folders?: Array<string>; };
      reply: { companions: Array<Companion>; };
    };
    names: {
      request: { keys: Array<string>; };
      reply: { names: Array<string>; conversations: Array<number>; };
    };
    suggest_for_draft: {
      request: { raw: string; answered?: AnsweredInfo | null; account?: string | null; };
      reply: { folders: Array<DraftFolder>; unsure: boolean; };
    };
    log_filing: {
      request: { entry: EntryInfo; };
      reply: Record<string, never>;
    };
    log: {
      request: { offset?: number; limit?: number; };
      reply: { entries: Array<LogEntry>; };
    };
    to_undo: {
      request: { entry?: string | null; };
      reply: { entry: LogEntry | null; };
    };
    totals: {
      request: Record<string, never>;
      reply: { asked: number; automatic: number; };
    };
    offer_rules: {
      request: { raw: string; folder: string; };
      reply: { offers: Array<Offer>; };
    };
    try_rule: {
      request: { rule: RuleInfo; };
      reply: { here: number; elsewhere: number; unfiled: number; mostly_in: string | null; };
    };
    change_rule: {
      request: { remove?: RuleInfo | null; add?: RuleInfo | null; };
      reply: Record<string, never>;
    };
    propose: {
      request: { folder: string; limit?: number; };
      reply: { proposals: Array<Proposal>; };
    };
    split: {
      request: { folder: string; members: Array<string>; };
      reply: { proposals: Array<Proposal>; };
    };
    name_proposal: {
      request: { naming: NamingInfo; raw: string; taken?: Array<string>; };
      reply: { name: string; reason: string; };
    };
    preview: {
      request: { raw: string; folder?: string | null; account?: string | null; };
      reply: { text: string; attachments: Array<string>; encrypted: boolean; reasons: Record<string, string>; };
    };
    check_folders: {
      request: Record<string, never>;
      reply: { misfiled: Array<Misfiled>; twins: Array<[string, string]>; };
    };
    arrived: {
      request: { folder: string; account?: string | null; message: MailInfo; announced?: boolean; };
      reply: { tag: Tag | null; move: Destination | null; needs_text: boolean; own_tags: Array<string>; };
    };
    unseen: {
      request: { keys: Array<string>; };
      reply: { unseen: Array<number>; };
    };
    choose_tags: {
      request: { messages: Array<MailInfo>; };
      reply: { tags: Array<Tag | null>; tagged_before: Array<boolean>; needs_text: Array<boolean>; };
    };
    tags: {
      request: Record<string, never>;
      reply: { tags: Array<TagDefinition>; };
    };
    handled: {
      request: { tags: Record<string, string | null>; };
      reply: Record<string, never>;
    };
    retagged: {
      request: { message: MailInfo; added: Array<string>; };
      reply: { corrected: boolean; };
    };
    forget_tags: {
      request: Record<string, never>;
      reply: Record<string, never>;
    };
    log_move: {
      request: { key: string; source: string; folder: string; probability: number; by_rule?: boolean; };
      reply: Record<string, never>;
    };
    drop_move: {
      request: { key: string; };
      reply: Record<string, never>;
    };
    moves: {
      request: { offset?: number; limit?: number; };
      reply: { moves: Array<Move>; };
    };
    set_tag_labels: {
      request: { labels: Record<string, string>; };
      reply: Record<string, never>;
    };
    tags_changed: {
      request: { tags: Record<string, Array<string>>; };
      reply: Record<string, never>;
    };
    tag_added: {
      request: { tag: string; keys: Array<string>; taken_back?: boolean; };
      reply: Record<string, never>;
    };
    suggest_tags: {
      request: { message: MailInfo; limit?: number; };
      reply: { tags: Array<SuggestedTag>; };
    };
    rank_for_tag: {
      request: { tag: string; messages: Array<MailInfo>; };
      reply: { probabilities: Array<number | null>; };
    };
    count_tags: {
      request: Record<string, never>;
      reply: { tags: Array<TagReport>; };
    };
    tag_record: {
      request: Record<string, never>;
      reply: { tags: Array<TagReport>; };
    };
    relationship: {
      request: { message: MailInfo; };
      reply: { person: Person | null; sent: boolean; forged: boolean; };
    };
    people: {
      request: { search?: string; unconfirmed?: boolean; offset?: number; limit?: number; shown?: Array<string> | null; };
      reply: { people: Array<Person>; total: number; questions: Array<Question>; };
    };
    describe_people: {
      request: { addresses: Array<string>; };
      reply: { people: Array<Person>; };
    };
    candidates: {
      request: { label: string; limit?: number; };
      reply: { candidates: Array<Candidate>; };
    };
    dismiss_question: {
      request: { label: string; };
      reply: Record<string, never>;
    };
    mail_with: {
      request: { address?: string | null; label?: string | null; with_sent?: boolean; limit?: number; };
      reply: { messages: Array<Companion>; };
    };
    confirm: {
      request: { address: string; label: string | null; };
      reply: { address: string; other_addresses: Array<string>; name: string; received: number; sent: number; label: string; probability: number; user_is: string; confirmed: boolean; tag: string | null; evidence: Array<string>; in_words: string; user_in_words: string; };
    };
    join: {
      request: { address: string; other: string | null; };
      reply: { address: string; other_addresses: Array<string>; name: string; received: number; sent: number; label: string; probability: number; user_is: string; confirmed: boolean; tag: string | null; evidence: Array<string>; in_words: string; user_in_words: string; };
    };
    own_books: {
      request: { names: Array<string>; };
      reply: { own: Array<number>; };
    };
    set_address_book: {
      request: { addresses: Array<string>; };
      reply: Record<string, never>;
    };
    classes: {
      request: { add?: string | null; broader?: string | null; rename?: string | null; to?: string; remove?: string | null; tagged?: Record<string, boolean>; };
      reply: { classes: Array<ClassInUse>; };
    };
    word: {
      request: { word: string; edit?: Edit | null; reset?: boolean; };
      reply: { scores: Array<ClassScore>; };
    };
    export_words: {
      request: Record<string, never>;
      reply: { content: string; };
    };
    import_words: {
      request: { name: string; content: string; };
      reply: { words: number; };
    };
    settings: {
      request: { network?: NetworkDesign | null; excluded?: Record<string, boolean>; roles?: Record<string, "filing" | "inbox" | "sent" | "archive" | "drafts" | "view" | "junk" | "trash" | null>; folder_classes?: Record<string, string | null>; automatic?: Record<string, boolean>; automatic_tags?: Record<string, boolean>; tagging?: boolean | null; untagged_accounts?: Record<string, boolean>; tag_automated?: boolean | null; closed?: Record<string, boolean>; declined?: Record<string, boolean>; mark_read?: boolean | null; move_sent?: boolean | null; file_on_send?: boolean | null; file_answered?: boolean | null; };
      reply: { format: 1 | 2; own_addresses: Record<string, Array<string>>; network: Design; excluded: Array<string>; roles: Record<string, "filing" | "inbox" | "sent" | "archive" | "drafts" | "view" | "junk" | "trash">; folder_classes: Record<string, string>; automatic: Record<string, number>; automatic_tags: Record<string, number>; tagging_since: number | null; untagged_accounts: Array<string>; tag_automated: boolean; rules: Array<Rule>; closed: Array<string>; declined: Array<string>; mark_read: boolean; move_sent: boolean; file_on_send: boolean; file_answered: boolean; };
    };
    export: {
      request: Record<string, never>;
      reply: { content: string; };
    };
    import: {
      request: { name: string; content: string; };
      reply: Record<string, never>;
    };
  }

  type Request<Action extends keyof Actions> = Actions[Action]["request"];
  type Reply<Action extends keyof Actions> = Actions[Action]["reply"];
}
