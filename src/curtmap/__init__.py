"""Move conversations between formats, and learn exactly what each move cost.

The names in `__all__` and the models in `curtmap_models` are public and permanent. Every
submodule is private.
"""

import lazy_loader

# `__init__.pyi` lists the names. Each is imported on first use, which keeps a short run short.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
