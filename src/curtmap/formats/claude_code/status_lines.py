"""The kinds of lines that are known to hold no conversation."""

STATUS_LINES = frozenset(
    {"agent-color", "agent-name", "agent-setting", "api-request", "api-request-blob"}
    | {"api-request-shape", "artifact-autoreact-ledger", "artifact-comment-monitor", "atis-latch"}
    | {"attribution-snapshot", "bridge-session", "content-replacement"}
    | {"continued-in", "cost-state", "ended-by-model", "file-history-delta"}
    | {"file-history-snapshot", "fork-context-ref", "frame-link", "history-suppression"}
    | {"isolation-latch", "last-prompt", "marble-origami-commit", "marble-origami-snapshot"}
    | {"memory-mode", "mode", "observer-ref", "permission-mode", "pr-link", "progress"}
    | {"relocated", "session-owner", "speculation-accept", "tag", "task-summary", "tools-used"}
    | {"worktree-state"}
)
