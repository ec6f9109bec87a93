from functools import partial

import pytest

from lemlib.language.corpus import load_glosses


@pytest.fixture(scope="session")
def glosses():
    return load_glosses()


@pytest.fixture
def jax(monkeypatch):
    """JAX, with its compiler's optimizations off. They take far longer than a tiny network's training."""
    jax = pytest.importorskip("jax")
    options = {
        "xla_backend_optimization_level": 0,
        "xla_cpu_use_fusion_emitters": False,
        "xla_cpu_parallel_codegen_split_count": 1,
    }
    monkeypatch.setattr(jax, "jit", partial(jax.jit, compiler_options=options))
    return jax
