"""Build the site into site/, offline, and fail on a broken link."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tools.schemas import ROOT, SCHEMAS, SUFFIX, load_all
from tools.site.api_page import api_page
from tools.site.links import broken_links
from tools.site.notices_page import notices_page
from tools.site.schema_pages import fidelity_page, fidelity_title, fields_page, schema_page

SITE = ROOT / "site"
# The pages of docs/, by section. `api` is generated.
MANUAL = {
    "Tasks": [
        "index",
        "archives",
        "searching",
        "resume",
        "mcp",
        "sharing",
        "tables",
        "recipes",
        "plug-ins",
    ],
    "Formats": [
        *("curt", "vcon", "vcon-security", "vcon-agents", "markdown", "atif"),
        *("openclaw", "pi", "claude-code", "codex", "gemini-cli", "hermes"),
        "copilot-cli",
        "opencode",
        *("chatgpt", "claude-ai", "open-webui", "wildchat"),
        *("messages", "openai", "jsonl", "html"),
    ],
    "Reference": ["command-line", "notices", "api", "speed"],
    "Maintaining": ["architecture", "new-draft"],
}
_WORKER_SHIM = "iframe-worker.js"
CORE_SCHEMAS = ["curt", "vcon", "vcon-extras", "vcon-transcript", "openclaw"]

Navigation = list[dict[str, list[str | dict[str, str]]]]


def write_sources(folder: Path) -> Navigation:
    """Put the manual and all that is generated in a folder, and say how to navigate it."""
    shutil.copytree(ROOT / "docs", folder, ignore=shutil.ignore_patterns("examples"))
    for name in ("site.css", _WORKER_SHIM):
        shutil.copy(Path(__file__).with_name(name), folder)
    _write(folder / "api.md", api_page())
    _write(folder / "notices.md", notices_page((folder / "notices.md").read_text("utf-8")))
    schemas = load_all()
    fidelity: list[str | dict[str, str]] = []
    reference: list[str | dict[str, str]] = []
    for name in dict.fromkeys([*CORE_SCHEMAS, *schemas]):
        schema = schemas[name]
        _write(folder / schema["$id"].lstrip("/"), (SCHEMAS / f"{name}{SUFFIX}").read_text("utf-8"))
        _write(folder / f"schemas/{name}.md", schema_page(name, schema))
        reference.append({schema["x-label"]: f"schemas/{name}.md"})
        if "x-converts-to" in schema:
            _write(folder / f"fidelity/{name}.md", fidelity_page(name, schema))
            fidelity.append({fidelity_title(schema): f"fidelity/{name}.md"})
    _write(folder / "fields.md", fields_page(schemas))
    manual: Navigation = [{part: [f"{page}.md" for page in MANUAL[part]]} for part in MANUAL]
    generated = [{"What becomes of each field": ["fields.md", *fidelity]}, {"Schemas": reference}]
    return [*manual[:3], *generated, *manual[3:]]


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8", newline="")


def _settings(navigation: Navigation) -> str:
    """JSON is also YAML, which the builder reads."""
    schemes = {"light": "default", "dark": "slate"}
    return json.dumps(
        {
            "site_name": "curtmap",
            "use_directory_urls": False,
            "nav": navigation,
            "extra_css": ["site.css"],
            # Search must work from disk. Naming a shim of our own keeps a remote one out.
            "plugins": ["search", "offline"],
            "extra": {"polyfills": [_WORKER_SHIM]},
            "theme": {
                "font": False,
                "features": ["navigation.sections", "content.code.copy"],
                "palette": [
                    {"media": f"(prefers-color-scheme: {wish})", "scheme": scheme}
                    for wish, scheme in schemes.items()
                ],
            },
        }
    )


def build(site: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        _write(folder / "mkdocs.yml", _settings(write_sources(folder / "docs")))
        subprocess.run([sys.executable, "-m", "zensical", "build"], cwd=folder, check=True)
        shutil.rmtree(site, ignore_errors=True)
        shutil.copytree(folder / "site", site)


def main() -> None:
    build(SITE)
    if broken := broken_links(SITE):
        sys.exit("\n".join(["Broken links:", *broken]))
    print(f"Open {SITE / 'index.html'}")


if __name__ == "__main__":
    main()
