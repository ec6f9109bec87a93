"""Certificate files: JSON with a format version. An older version is brought up to date as it is read."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lemlib.certificates.migration import migrate
from lemlib.checks import InputError, shown
from lemlib.files import FilePath, naming, read_bytes

FORMAT = "lemlib certificate"
FORMAT_VERSION = 2
CERTIFICATE_NAME = "certificate.json"
MAX_CERTIFICATE_BYTES = 2 * 10**7

SENTENCE_FIELDS = ("assumptions", "notes", "conclusions")

Record = dict[str, Any]


def certificate_file(path: FilePath) -> Path:
    """Find a certificate's file, given either that file or a run's folder."""
    with naming(path):
        return Path(path, CERTIFICATE_NAME) if Path(path).is_dir() else Path(path)


def read_record(path: FilePath) -> Record:
    """Read a certificate's JSON, and migrate it to the current format."""
    with naming(path):
        raw = read_bytes(path, MAX_CERTIFICATE_BYTES)
        try:
            record = json.loads(raw, object_pairs_hook=_without_repeats)
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"this is not a whole certificate: its JSON is cut short or damaged ({error})"
            ) from None
        if not isinstance(record, dict) or record.get("format") != FORMAT:
            raise InputError("this is not a lemlib certificate")
        if (version := record.get("format_version")) not in (1, FORMAT_VERSION):
            raise InputError(
                f"its format version is {shown(version)}, but this lemlib reads only up to {FORMAT_VERSION}"
            )
        with well_formed():
            return migrate(record) if version == 1 else record


def split_words(record: Record) -> tuple[Record, dict[str, Any]]:
    """Split a record into the fields that `verify` checks, and its free text by the name of each field.

    A sentence's id is among the checked fields, and its words are free text.
    """
    checked = dict(record)
    words = {name: checked.pop(name) for name in ("quantity", "model_description")}
    words |= {f"facts.{label}": text for label, text in checked.pop("facts").items()}
    for name in SENTENCE_FIELDS:
        words |= {f"{name}.{key}": text for key, text in record[name].items()}
        checked[name] = dict.fromkeys(record[name])
    for name, field in (("statements", "quantity"), ("inputs", "reading")):
        checked[name] = {key: {**each} for key, each in record[name].items()}
        words |= {f"{name}.{key}.{field}": each.pop(field) for key, each in checked[name].items()}
    return checked, words


@contextmanager
def well_formed() -> Iterator[None]:
    """Report a missing or mistyped field of a stored certificate as bad input."""
    try:
        yield
    except KeyError as error:
        raise InputError(f"the certificate has no field {error}") from None
    except (TypeError, AttributeError, ValueError, ArithmeticError, LookupError, RecursionError) as error:
        raise InputError(f"the certificate is malformed: {error}") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> Record:
    # A reader would see the first of two "bound" fields, and the parser the second.
    if len(record := dict(pairs)) != len(pairs):
        raise ValueError("a field appears twice")
    return record
