import numpy as np
import pytest


@pytest.fixture
def once_per_sample():
    """Wrap a bound that ignores the order of its losses. An audit draws the same losses again and again."""

    def wrap(bound):
        results = {}

        def remembered(losses, **options):
            if (key := (np.sort(losses).tobytes(), *options.items())) not in results:
                results[key] = bound(losses, **options)
            return results[key]

        return remembered

    return wrap
