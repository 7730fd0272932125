"""The cattrs converter of each mapping: our default one, or the caller's."""

from contextlib import suppress
from functools import cache

from cattrs import BaseConverter

from curtmap import registry
from curtmap.errors import UsageError
from curtmap.options import Options
from curtmap.wire import hooks
from curtmap_models.curt import Conversation, Message


def get_converter(mapping: str) -> BaseConverter:
    """A new cattrs converter with the default hooks of a mapping, ready for hooks of your own.

    A mapping is `curt-to-vcon`, or `FORMAT-to-curt` for a format that is read, such as
    `vcon-to-curt` or `openclaw-to-curt`. `wire` is the one between JSON values and models.

    A reader's `Message` hook gets an `Imported` of one of these:

    - openclaw, pi: `UserMessage`, `AssistantMessage`, `ToolResultMessage`, `CustomMessage`,
      `CustomMessageEntry` or `BashExecution`
    - claude-code: `UserLine`, `AssistantLine` or `ToolResult`
    - chatgpt, wildchat: `Turn`; claude-ai, messages: also `ToolResult`
    - open-webui: `Turn` or `FunctionOutput`
    - codex: one message's `role`, first `line`, `parts` and `items`
    - copilot-cli: `Prompt`, `Reply`, `Result`, `Command` or `Problem`
    - gemini-cli: `Record` or `Call`; hermes: `Row`; opencode: `Record`, or a result's `Part`

    Raises UsageError for a mapping that does not exist or has no hooks.
    """
    if mapping == "wire":
        return hooks.WireConverter()
    source, _, target = mapping.partition("-to-")
    owner: object = None
    if source == "curt":
        owner = registry.writer(target)
    elif target == "curt":
        owner = registry.reader(source)
    if place := getattr(owner, "message_hook", None):
        converter = BaseConverter()
        converter.register_structure_hook(Message, registry.imported(place))
        converter.register_structure_hook(Conversation, lambda mapped, _: mapped.result)
    elif make_converter := getattr(owner, "make_converter", None):
        converter = make_converter()
    else:
        raise UsageError(f"no mapping with hooks is called {mapping!r}")
    return converter


# Making a converter takes longer than converting a short conversation.
_default_converter = cache(get_converter)


def converter_for(mapping: str, options: Options) -> BaseConverter:
    return (options.converters or _default_converter)(mapping)


def wire_converter(options: Options) -> BaseConverter:
    """A caller's function need only know the mappings that it has hooks for."""
    with suppress(LookupError, ValueError, AssertionError):
        if options.converters and isinstance(
            found := options.converters("wire"), hooks.WireConverter
        ):
            return found
    return hooks.DEFAULT
