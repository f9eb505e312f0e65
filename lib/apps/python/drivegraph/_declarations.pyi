# The module is written by bind.py.
from typing import Any

ffi: Any
