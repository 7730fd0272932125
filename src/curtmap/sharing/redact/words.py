"""Lists of words that are left as they are, though a rule has found them."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# What a credential's name is set to in a schema or a switch, as in `password: required`.
NOT_VALUES = _words("""
    true false none null nil yes no on off undefined required optional string str bytes int bool
    password passwd pass pwd secret token key bearer basic include omit same-origin default hidden
    unset empty enabled disabled read write inherit env auto any prompt ask
""")

# Home folders that are nobody's own.
SHARED_ACCOUNTS = _words("""
    user username users me you name yourname shared public default all guest runner ubuntu node
    linuxbrew vscode app root admin administrator ec2-user jovyan index
""")

# Passwords and user names that also occur innocently. They go only where a rule finds them.
COMMON_VALUES = _words("""
    postgres postgresql default testing docker redis123 grafana jenkins keycloak rabbitmq elastic
    minioadmin mariadb oracle development production 123456 test data work home code
""")

# The names that give a .curt its shape, which `--redact-text` must not change.
FORMAT_KEYS = _words("""
    curt version conversation generator extensions title createdAt updatedAt messages role content
    timestamp model provider thinking toolCalls name arguments usage tokens cost toolName isError
    stopReason errorMessage kind party swarmRole id toolCallId tool_call_id leaderId agentId
    leaderToolCallId input output total totalTokens cacheRead cacheWrite
""")
