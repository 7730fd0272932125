"""What the readers of other programs' histories share."""

from typing import Any, ClassVar

from cattrs import BaseConverter

from curtmap.conversation.building import keep_mapped
from curtmap_models.curt import Conversation, Message


class Importer:
    message_hook: ClassVar[Any]
    """Maps an `Imported` to a `Message`."""

    def make_converter(self) -> BaseConverter:
        converter = BaseConverter()
        converter.register_structure_hook(Message, type(self).message_hook)
        converter.register_structure_hook(Conversation, keep_mapped)
        return converter
