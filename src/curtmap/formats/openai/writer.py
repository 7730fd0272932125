from curtmap.formats.jsonl import WRITER
