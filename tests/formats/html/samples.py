"""Made-up conversations with all that a page has to show."""

from tests.support import PNG_URI, TIME, curt, message

PROMPT = "Why does __init__ print(2*3*4)?\n    indented\n# comment\n```py\nimport os\n```"
REPLY = r"""The roots of \(ax^2 + bx + c = 0\) are

$$
x
=
\frac{-b \pm \sqrt{b^2 - 4ac}}{2a}
$$

It costs $5 or $6, and \(\unknown{a_1}\) stays. See https://example.com/__x__ or
[the sheet](sandbox:/mnt/data/roots.csv).

| Command | It does |
|---|---|
| `ls | wc` | counts<br>files |

```python
def roots(a, b, c):  # Crème brûlée
    return "two", 2
```"""


def timed(messages):
    return [m | {"id": f"m{n}", "timestamp": TIME + n * 1500} for n, m in enumerate(messages)]


def step(id_, name, arguments, output, **members):
    calls = [{"id": id_, "name": name, "arguments": arguments}]
    return [
        message("", "assistant", toolCalls=calls, model="acme", tokens={"total": 900}),
        message(output, "tool", toolCallId=id_, **members),
    ]


CHAT = curt(
    *timed(
        [message(PROMPT), message(REPLY, "assistant"), message("", attachments=[{"name": "a.pdf"}])]
    ),
    id="chat",
    title="Roots",
)
EDIT = {
    "file_path": "cart.py",
    "old_string": "def total():\n    return 0",
    "new_string": "def total():\n    return sum(prices)",
}
AGENT = curt(
    *timed(
        [
            message("The cart's total is always zero. Please mend it."),
            message("I will run the tests first.", "assistant", thinking="Reproduce it."),
            *step(
                "c1", "Bash", {"command": "cd shop\npytest"}, "Exit code 1\n\x1b[31m1 failed\x1b[0m"
            ),
            *step("c2", "Task", {"prompt": "Find the total"}, "It is in the walrus module."),
            *step("c3", "Edit", EDIT, "No such file", isError=True),
            *step("c4", "Bash", {"command": "pytest"}, "12 passed"),
            message(
                f"The total now **adds up** the prices.\n\n{PNG_URI}", "assistant", model="acme"
            ),
        ]
    ),
    id="agent",
    title="Mend the cart",
)
SUBAGENT = curt("Find the total", id="sub", title="Search", leaderId="agent", leaderToolCallId="c2")
_TURNS = ["Hello, this is the bakery.", "Is my *cake* ready?", "It is."]
CALL = {
    "uuid": "call",
    "subject": "A call",
    "created_at": "2026-01-01T10:00:07Z",
    "parties": [{"name": "Ann"}, {"name": "Bo"}],
    "dialog": [{"type": "recording", "start": "2026-01-01T10:00:07Z", "parties": [0, 1]}],
    "analysis": [
        {
            "type": "transcript",
            "dialog": 0,
            "body": [{"parties": n % 2, "start": n * 4, "text": t} for n, t in enumerate(_TURNS)],
        }
    ],
}
