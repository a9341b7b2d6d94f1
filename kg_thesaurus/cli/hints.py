"""The command line's words for each error's hint."""

from kg_thesaurus.errors import Hint

HINTS = {
    Hint.CONFIRM: "Add --yes to go ahead.",
    Hint.ALLOW_WRITES: "Add --write to allow it.",
    Hint.MAKE_THESAURUS: "Try `kgt demo` or `kgt sync corpus PATH`.",
    Hint.CHOOSE_THESAURUS: "Choose with --thesaurus.",
    Hint.SYNC_HERE: "Run its sync again here: kgt sync",
    Hint.AWAIT_SYNC: "Wait for its sync or, if that was interrupted, run it again.",
    Hint.SYNC_WHOLE_CORPUS: "Make one with `kgt sync corpus`, without --terms.",
    Hint.RESTORE_TERM: "`kgt term add` brings it back.",
    Hint.DECIDE_AGAIN: "Make a new decision instead; `kgt term split` takes back a merge.",
    Hint.STORE_SHEET: "Store them with `kgt review`, or delete the file to discard them.",
}
