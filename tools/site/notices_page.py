"""The manual's page of notices, completed with a table for each group of the catalogue."""

import inspect
import re

from curtmap import notice_codes


def notices_page(page: str) -> str:
    """Replace the page's last section with the tables. The catalogue's comments name the groups."""
    catalogue = inspect.getsource(notice_codes).partition("\nCATALOGUE")[2].partition("\n}")[0]
    lines = [page.partition("\n## All codes")[0]]
    for group, code in re.findall(r'^    (?:# (.*)|"(\w+)":)', catalogue, re.M):
        if group:
            lines += ["", f"## {group}", "", "| Code | Loss | It counts |", "|---|---|---|"]
        else:
            is_loss, counted = notice_codes.CATALOGUE[code]
            lines.append(f"| `{code}` | {'lost' if is_loss else ''} | {counted} |")
    return "\n".join([*lines, ""])
