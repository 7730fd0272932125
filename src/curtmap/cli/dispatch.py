"""Run a command's function: complete its arguments, and turn its errors into exit codes."""

import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any

from curtmap.cli.console import printable, warn
from curtmap.errors import CurtmapError, UsageError


def _is_on_terminal() -> bool:
    # The input may be piped in while the user sits at the terminal, where getpass then asks.
    return any(stream and stream.isatty() for stream in (sys.stdin, sys.stderr))


def _ask_for_passphrase(arguments: dict[str, Any]) -> str | None:
    """Ask for a key's passphrase once, since neither the library nor a worker may prompt."""
    paths = [arguments[name] for name in ("sign_key", "decrypt_key") if arguments.get(name)]
    if not paths or not _is_on_terminal():
        return None
    from getpass import getpass

    from curtmap.formats.vcon.api import lacks_passphrase

    locked = next(filter(lacks_passphrase, paths), None)
    try:
        return getpass(f"Passphrase for {printable(locked)}: ") if locked else None
    except EOFError:
        return None


def _inputs(is_local: bool, arguments: dict[str, Any]) -> tuple[str, ...]:
    """Return the inputs with those of `--local`, or the default if none is given."""
    given: tuple[str, ...] = arguments["inputs"]
    if given and not is_local:
        return given
    from curtmap.inputs import local

    tell = (lambda _: None) if arguments.get("quiet") else warn
    only = arguments.get("from_format")  # It would be forced on another agent's database.
    if is_local or "output" in arguments:  # `archive` reads the agents, never itself.
        return local.with_local(given, only, tell, warn)
    return local.archive_or_local(only, tell, warn)


def callback_for(place: str, **fixed: str) -> Callable[..., None]:
    """`place` is `module.function` within this package. It is imported when the command runs."""
    module, _, function = place.partition(".")

    def callback(**arguments: Any) -> None:
        try:
            if "local" in arguments:
                arguments["inputs"] = _inputs(arguments.pop("local"), arguments)
            if passphrase := _ask_for_passphrase(arguments):
                arguments["passphrase"] = passphrase
            code = getattr(import_module(f"curtmap.cli.{module}"), function)(**fixed, **arguments)
        except UsageError as error:
            warn(f"curtmap: {error}")
            code = 2
        except CurtmapError as error:
            warn(str(error))
            code = 1
        except BrokenPipeError:
            code = 1
        except KeyboardInterrupt:
            warn("curtmap: interrupted")
            code = 130
        sys.exit(code)

    return callback
