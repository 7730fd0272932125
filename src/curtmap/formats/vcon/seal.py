"""Signing and encrypting, as the outputs use them."""

from contextlib import suppress

from attrs import evolve

from curtmap.context import Context
from curtmap.errors import InputError
from curtmap.formats.vcon import forms, protection
from curtmap.options import Options
from curtmap.wire.reading import loads
from curtmap.wire.values import Json
from curtmap.wire.writing import dump_indented


class VconSeal:
    def __init__(self, options: Options) -> None:
        self._options = options

    def applied(self, data: bytes) -> bytes:
        return protection.protected(data, loads(data).get("uuid"), self._options)

    def is_as_asked(self, held: bytes) -> bool:
        return protection.is_protected_as_asked(_value(held), self._options)

    def holds(self, held: bytes, data: bytes) -> bool:
        if not self.is_as_asked(held):
            return False
        if self._options.encrypt_to:
            return protection.has_content(_value(held), data, self._options)
        return self.opened(held) == data

    def opened(self, held: bytes) -> bytes | None:
        value = _value(held)
        if not forms.is_vcon(value):
            return None
        signed_only = evolve(self._options, encrypt_to=())
        is_ours = self.is_as_asked(held) or protection.is_protected_as_asked(value, signed_only)
        context = Context(evolve(self._options, trust=()))
        with suppress(InputError):  # It is encrypted, and --key is not given.
            content = forms.unsigned(value, self._options.max_size, context)
            if content is value:
                return held
            return dump_indented(content, "  ") if is_ours else None
        return None


def _value(held: bytes) -> Json:
    try:
        return loads(held)
    except InputError:
        return {}
