"""The kinds of lines that hold nothing a person wrote or saw, or that repeat an item."""

import re

LINES = frozenset({"state", "world_state", "inter_agent_communication_metadata"})
ITEMS = frozenset(
    {"ghost_snapshot", "additional_tools", "compaction", "compaction_summary", "context_compaction"}
)
EVENTS = re.compile(
    r"user_message|agent_(message|reasoning.*)|token_count|context_compacted"
    r"|(task|turn|item|undo)_(started|completed?|aborted)|(entered|exited)_review_mode"
    r"|thread_(settings_applied|rolled_back|(name|goal)_updated)|session_configured"
    r"|view_image_tool_call|dynamic_tool_call_(request|response)|guardian_assessment"
    r"|turn_diff|plan_update|sub_agent_activity|.*_(begin|end|delta)"
)
# The other events usually repeat an item, but nothing promises it.
EVENTS_WITHOUT_TALK = frozenset(
    {"token_count", "task_started", "turn_started", "thread_settings_applied", "session_configured"}
)
