"""Skip what needs something that a system lacks. Links need no marker: see conftest.py."""

import sys

import pytest


def _not_on_windows(reason):
    return pytest.mark.skipif(sys.platform == "win32", reason=reason)


needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's signals or devices")
needs_file_modes = _not_on_windows("needs file modes")
needs_folder_locks = _not_on_windows("needs a lock on a folder")
needs_named_pipes = _not_on_windows("needs named pipes in a folder")
needs_shell = _not_on_windows("needs shell scripts")
needs_terminal = _not_on_windows("needs a pseudo-terminal")
