"""Reading the signatures and annotations of users' functions and classes.

Since Python 3.14 an annotation is evaluated when it is read, and it may name a class that does not exist yet.
Here such a name stays a forward reference.
"""

import inspect
import sys
from collections.abc import Callable
from typing import Any

if sys.version_info >= (3, 14):
    from annotationlib import Format

    def signature_of(function: Callable[..., object]) -> inspect.Signature:
        return inspect.signature(function, annotation_format=Format.FORWARDREF)

    def annotations_of(owner: type | Callable[..., object]) -> dict[str, Any]:
        return inspect.get_annotations(owner, format=Format.FORWARDREF)

else:
    signature_of = inspect.signature
    annotations_of = inspect.get_annotations
