"""Find the keys of vendors that no rule knows, by how random they look."""

import re
from collections.abc import Iterator
from itertools import pairwise

from curtmap.conversation.naming import UUID
from curtmap.sharing.redact.filter import CONTEXT_LENGTH, ends_in_harmless_name

_SHORTEST_RUN, _LONGEST_RUN = 28, 1000
_RUN = re.compile(rf"[A-Za-z0-9+/_-]{{{_SHORTEST_RUN},}}+={{0,2}}")
_END_OF_HOST_AND_FOLDERS = re.compile(r"(?<=\w\.)[a-z]{2,12}/(?:[a-z]{1,20}/|v?\d/)*+")
_REST_OF_RUN = re.compile(r"[A-Za-z0-9+/_-]{20,}+={0,2}")
# Maps each character of a run to `a` and any other to a space, so that `find` can look for runs.
_RUN_MASK = bytes(97 if re.match(rb"[a-z0-9+/_-]", bytes([code])) else 32 for code in range(256))

_PUBLIC_BLOCK = re.compile(
    r"-----BEGIN (?:CERTIFICATE|[A-Z ]{0,12}PUBLIC KEY|PGP SIGNATURE|SSH SIGNATURE)"
    r"[^\0]{0,20000}?(?=-----END|-----BEGIN|\0|\Z)"
)
_HARMLESS_START = re.compile(
    r"(?:sha\d{1,3}|md5|h1|blake\w{0,3})[-:=_]"  # a digest
    r"|AAAA[BCE]|MII|pk_"  # a public key or a certificate
    r"|iVBOR|/9j/|R0lGOD"  # an image
    # An id, such as call_... or file-service://file-...
    r"|(?://)?(?:toolu|srvtoolu|call|msg|req|resp|chatcmpl|run|thread|asst|file|fc|rs|ws|cus|sub|pi"
    r"|ch|evt|price|prod|acct|org|proj|user|trace|span|session|ses|conv|job|build|dpl|prj|commit)[-_]"
)
_ENDS_IN_LABEL_OF_ID_OR_DIGEST = re.compile(
    r"(?:sha\d{1,3}|md5|h1|(?:\b|_)id|(?-i:Id|[a-z]ID)|etag|hash|sum|digest|integrity|nonce|cursor"
    r"|fingerprint|ssh-\w{1,9}|nistp\d{3}|base64|/d|/d/e|/folders)[\"'\\ \t:=,/]{0,8}\Z",
    re.IGNORECASE,
)
_PREFIX_AND_HEX = re.compile(r"[A-Za-z]{2,12}(?:[_-][a-z0-9]{1,8})?[_-][0-9a-f]{32,}")
_HEX_OR_ALPHABET = re.compile(r"[0-9a-fA-F]{24}|abcdef|ABCDEF")
_WORD = re.compile(r"[A-Z]?[a-z]{4,}")


def random_runs(text: str, lowered: bytes) -> Iterator[tuple[int, int]]:
    """Where the likely keys are. `lowered` is the text in lower case, one byte a character."""
    if b"-----begin" in lowered:
        text = _PUBLIC_BLOCK.sub(lambda block: " " * len(block[0]), text)
    mask, end = lowered.translate(_RUN_MASK) + b" ", 0
    while (start := mask.find(b"a" * _SHORTEST_RUN, end)) >= 0:
        end = mask.find(b" ", start)
        if text[start - 1 : start + 1] in ("\\n", "\\r", "\\t"):
            start += 1  # The letter belongs to the escape.
        run = _RUN.match(text, start) if end - start <= _LONGEST_RUN else None
        if run and (path := _END_OF_HOST_AND_FOLDERS.match(text, start, end)):
            start, run = path.end(), _REST_OF_RUN.match(text, path.end())
        if run and _is_likely_key(run[0], text[max(start - CONTEXT_LENGTH, 0) : start]):
            yield run.span()


def _is_likely_key(run: str, before: str) -> bool:
    is_prefix_and_hex = _PREFIX_AND_HEX.fullmatch(run)
    if (run.islower() or run.isupper()) and not is_prefix_and_hex:
        return False
    if _HARMLESS_START.match(run) or _ENDS_IN_LABEL_OF_ID_OR_DIGEST.search(before):
        return False
    if ends_in_harmless_name(before):
        return False
    if is_prefix_and_hex:
        return not before.endswith(("/", "."))  # There it is the name of a file.
    return not UUID.search(run) and not _HEX_OR_ALPHABET.search(run) and _is_well_mixed(run)


def _is_well_mixed(run: str) -> bool:
    """Whether digits, small letters and capitals alternate often, and form few words."""
    classes = [(char.isdigit(), char.islower()) for char in run if char.isalnum()]
    changes = sum(a != b for a, b in pairwise(classes))
    letters_in_words = sum(map(len, _WORD.findall(run)))
    return len(set(classes)) == 3 and letters_in_words < 0.45 * len(classes) < changes
