"""Every notice code of curtmap's own. A plug-in's are added when it is loaded."""

# Code: (is content lost?, what was counted). Codes are permanent; the wording is not.
# What is left out on purpose, such as private fields and abandoned branches, is no loss.
CATALOGUE: dict[str, tuple[bool, str]] = {
    # Any input
    "passedOver": (False, "files of no known format passed over"),
    "storeFilesUnread": (False, "other files of a store or export, left unopened"),
    "emptyStore": (False, "stores or exports in which no conversation was found"),
    "hiddenStores": (False, "stores in hidden folders passed over; name one as INPUT to read it"),
    "notSelected": (False, "conversations outside the selection"),
    "leftOutByStep": (False, "conversations that a step left out"),
    "noMessages": (False, "conversations without a message"),
    "emptyConversations": (True, "conversations whose messages all came out empty"),
    "redactedFields": (False, "private fields withheld"),
    "droppedFields": (False, "bookkeeping fields left out"),
    "unknownFields": (False, "unknown or ill-typed fields left out"),
    "malformedLines": (True, "damaged lines skipped"),
    "unknownLines": (True, "lines of an unknown kind skipped"),
    "unknownContent": (True, "pieces of content of an unknown kind or shape left out"),
    "unreadableTimes": (True, "times that could not be read, replaced by the nearest known"),
    "skippedBranches": (False, "messages on abandoned branches left out"),
    "hiddenEntries": (False, "entries that the user never saw left out"),
    "setAside": (False, "lines and blocks that are not shown, kept in setAside"),
    "echoesDropped": (False, "repeats of a message left out"),
    "emptyDropped": (False, "empty turns left out"),
    "mediaMissing": (
        True,
        "attached files that are missing or are not images; their messages are kept",
    ),
    "unmatchedToolCalls": (False, "tool calls without a result, kept"),
    "unmatchedToolResults": (False, "tool results without a call, kept"),
    # Any output
    "nameTaken": (False, "files given a numbered name, because another version has the plain name"),
    "mergeRefused": (
        False,
        "conversations given a numbered file, because merging would have lost something",
    ),
    "keptFromArchive": (
        False,
        "messages and fields that the source has lost and the archive keeps",
    ),
    "fieldsReplaced": (False, "fields that differ from the archived ones"),
    "titleChanged": (False, "archived conversations that took a new title"),
    "forgotten": (False, "conversations kept out, because the archive has forgotten them"),
    "earlierLosses": (False, "losses that are not new to this archive"),
    "newerVersionTaken": (False, "older versions of the chosen conversation left out"),
    "extrasDropped": (True, "fields that the output has no place for"),
    "messagesDropped": (True, "messages of a role that the output has no place for"),
    "charactersReplaced": (
        False,
        "broken characters replaced by U+FFFD, so that programs can load it",
    ),
    "formulasEscaped": (
        False,
        "cells given a leading apostrophe, so that no spreadsheet runs them",
    ),
    "timesRounded": (False, "times rounded to the second"),
    # Sharing
    "keysRedacted": (False, "API keys and tokens redacted"),
    "passwordsRedacted": (False, "passwords redacted"),
    "privateKeysRedacted": (False, "private keys redacted"),
    "secretsRedacted": (False, "other secrets redacted"),
    "emailsRedacted": (False, "e-mail addresses redacted"),
    "userNamesRedacted": (False, "user names redacted"),
    "accountNumbersRedacted": (False, "card, bank and social security numbers redacted"),
    "personalValuesRedacted": (False, "names, addresses, phone numbers and IP addresses redacted"),
    "ownTextRedacted": (False, "texts of your own redacted"),
    "ownTextUnmatched": (False, "texts given with --redact-text that matched nothing"),
    "partiesRedacted": (False, "parties left without what identifies them"),
    "contentRedacted": (
        False,
        "recordings, images, URLs and other content that is not text removed",
    ),
    "structureDropped": (
        False,
        "vCons of which only the text is shared; --keep-structure keeps the rest",
    ),
    "omitted": (False, "messages from which something was omitted, as you asked"),
    "plainPagesBeside": (
        False,
        "plain pages in the same folder as shared ones; "
        "do not share the folder, or give -o a new one",
    ),
    # Markdown
    "hiddenInComments": (
        False,
        "messages whose reasoning, tool arguments or files are in comments, which a viewer hides",
    ),
    "damagedMarkers": (True, "message markers that could not be read, kept as text"),
    # Writing training lines
    "messagesTrimmed": (
        True,
        "messages trimmed, since a training line runs from a prompt to a reply",
    ),
    "callsDropped": (True, "tool calls left out that have no result or are not in a reply"),
    "resultsDropped": (True, "tool results without a call left out"),
    "tooManyTools": (True, "calls of tools beyond the first 128 left out, with their results"),
    "imagesDropped": (True, "images that a model would refuse left out"),
    "repeatsSkipped": (False, "conversations that another input holds too, written once"),
    "housekeepingDropped": (False, "failed replies and housekeeping commands left out"),
    "messagesJoined": (False, "messages joined to an earlier one of the same role"),
    "resultsMoved": (False, "tool results moved up to follow their call"),
    "toolsRenamed": (False, "tools renamed, because providers refuse their names"),
    "argumentsWrapped": (False, "tool arguments that are no JSON object, wrapped in one"),
    "toolsMadeUp": (False, "tool definitions made up, without parameters; put in the real ones"),
    # Resuming
    "resultsMadeUp": (False, "calls without a result, given one that says so"),
    "resultsShortened": (True, "tool results shortened to fit; --max-chars sets the limit"),
    "turnsLeftOut": (True, "old messages left out to fit; --max-chars sets the limit"),
    "textsShortened": (
        True,
        "texts and tool arguments shortened to fit; --max-chars sets the limit",
    ),
    # Writing vCon
    "extrasCarried": (
        False,
        "messages whose reasoning, tool arguments or images are stored in the vCon's analysis "
        "entry, where redacting the dialogs misses them; --text-only leaves the entry out",
    ),
    # Reading vCon
    "signatureUnchecked": (False, "signatures not checked"),
    "partiesWithheld": (False, "parties whose identity is withheld; --keep-private keeps it"),
    "recordingsDropped": (True, "recordings left out"),
    "incompleteDialogs": (True, "incomplete dialogs left out"),
    "externalDialogs": (
        True,
        "dialogs left out because they are stored at a URL; nothing is fetched",
    ),
    "bodylessDialogs": (False, "text dialogs without a body"),
    "unknownDialogs": (True, "dialogs that are damaged or of an unknown type left out"),
    "undecodableBodies": (True, "bodies that could not be decoded left out"),
    "nonTextBodies": (True, "bodies or mail parts that are not text left out"),
    "attachmentsDropped": (True, "attachments left out"),
    "analysesDropped": (True, "analyses left out"),
    "eventsDropped": (True, "events left out"),
    "sessionsMerged": (False, "sessions merged into one conversation"),
    "transcriptsDropped": (True, "transcripts left out; --transcripts turns them into messages"),
    "unknownTranscripts": (True, "transcripts of an unknown shape left out"),
    "speakersMatched": (False, "speakers matched to parties by a transcript's metadata"),
    "repeatedTranscripts": (False, "further transcripts of the same dialog left out"),
    "extrasDiscarded": (
        True,
        "parts of curtmap's extra data ignored, because they are damaged, out of date or redacted",
    ),
    # Upgrading vCon
    "parametersUpgraded": (False, "parameters put in the form of the syntax that is written"),
    "parametersFilled": (False, "required parameters filled in from the rest of the file"),
    "parametersMissing": (
        False,
        "parameters that the draft requires and the source lacks or has wrong",
    ),
    "parametersKept": (
        False,
        "parameters kept as they are, though the syntax that is written lacks them",
    ),
    # Signed and encrypted vCon
    "signatureVerified": (False, "signatures verified"),
    "signatureUntrusted": (
        False,
        "signatures that match, by signers not trusted; --trust names whom to trust",
    ),
    "signatureBroken": (True, "broken signatures; the content may have been changed"),
    "signatureDropped": (True, "signatures of the input lost by rewriting the vCon"),
    "encryptionDropped": (False, "encrypted vCons written without encryption"),
    "unsignedKeysIgnored": (False, "keys beside a signed payload that differ from it, ignored"),
    # OpenClaw
    "archivedSessions": (False, "deleted or replaced sessions skipped; --archived converts them"),
    "copiesSkipped": (False, "backups and copies of other sessions skipped"),
    "trimmedBackups": (
        False,
        "backups that hold turns trimmed from a transcript; name one as INPUT to convert it",
    ),
    "indexUnreadable": (
        False,
        "session indexes or entries that are missing or broken; sessions are read without them",
    ),
    "trajectoriesMissing": (True, "continuations or subagents whose file could not be read"),
    "transcriptsMissing": (False, "sessions in the index that have no transcript"),
    "sessionDetailsWithheld": (False, "private details of sessions withheld"),
    # Hermes
    "sessionsInDatabase": (
        False,
        "JSON sessions passed over, since Hermes's state.db has them with their times; "
        "they are read if that is given as INPUT, or by --local",
    ),
    "compactedTurnsAbsent": (
        False,
        "sessions that have a summary in place of earlier turns; "
        "if this is an export, name Hermes's database as INPUT to get them",
    ),
    # Codex CLI
    "historyMissing": (
        True,
        "rewound or forked threads whose earlier turns are in a file that is missing or damaged",
    ),
    # Agents and chat exports
    "bookkeepingLines": (False, "status and bookkeeping lines left out"),
    "unsentPrompts": (True, "prompts left out that were typed during a reply and never sent"),
    "unknownKept": (False, "pieces of content of an unknown kind kept in nonTextContent"),
    "branchGuessed": (False, "conversations whose visible branch is not marked, and was guessed"),
    "possibleRetries": (
        False,
        "messages that may be retries, because the same sender spoke twice in a row; they are kept",
    ),
    "emptyExportFiles": (False, "files of an export that hold no conversation"),
    "groupChatsUnread": (True, "group chats left out, since group_chats.json is not read"),
    "libraryUnreadable": (
        True,
        "conversations that may lack images or reports, because library_files.json is unreadable",
    ),
    # Message lists
    "timesMissing": (False, "conversations that have no times, dated 1970-01-01"),
    "ownBundles": (False, "chat lines that curtmap wrote, passed over; name the file as INPUT"),
}
