"""Read the bibliography, so that the ledger needs no second record of a work."""

from collections.abc import Iterator
from typing import Any

from pybtex.database import Entry, Person, parse_string
from pybtex.exceptions import PybtexError
from pybtex.richtext import Text

from lemlib.sphinxext.contract.pages import Page

_VENUES = ("journal", "booktitle", "publisher", "school", "institution", "howpublished")


def _plain(tex: str) -> str:
    return str(Text.from_latex(tex))


def surnames(people: list[Person], most: int) -> str:
    """The authors' surnames as plain text, or the first with "et al." if there are more than `most`."""
    names = [_plain(" ".join(person.prelast_names + person.last_names)) for person in people]
    if len(names) > most or names[-1] == "others":
        return f"{names[0]} et al."
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _as_source(key: str, entry: Entry) -> dict[str, Any]:
    fields, authors = entry.fields, entry.persons.get("author")
    required = {"author": authors, "title": fields.get("title"), "url": fields.get("url")}
    if missing := [name for name, value in required.items() if not value]:
        raise ValueError(f"it has no {' or '.join(missing)}")
    if not fields["url"].startswith(("https://", "http://")):
        raise ValueError("its url must be a web address")
    if fields.get("tag", "source") not in ("paper", "source"):
        raise ValueError("its tag must be paper or source")
    year = fields.get("year", "")
    venue = next((_plain(fields[name]) for name in _VENUES if name in fields), "")
    return {
        "id": fields.get("ids", key),
        "short": _plain(fields.get("short", "")) or f"{surnames(authors, 2)} {year}".strip(),
        "title": ", ".join(filter(None, [surnames(authors, 6), f"*{_plain(fields['title'])}*", venue, year])),
        "tag": fields.get("tag", "source"),
        "url": fields["url"],
        "opened": fields.get("opened", ""),
    }


def read(page: Page) -> Iterator[tuple[int, dict[str, Any]]]:
    """The offset of each work in a BibTeX file, and its fields as a source. Faults are added to `page`."""
    try:
        entries = parse_string(page.text, "bibtex").entries
    except PybtexError as error:
        line = getattr(error, "lineno", None) or 1
        page.fault(len("".join(page.text.splitlines(True)[: line - 1])), f"this is not valid BibTeX: {error}")
        return
    for key, entry in entries.items():
        offset = max(0, page.text.find(f"{{{key},"))
        try:
            yield offset, _as_source(key, entry)
        except (PybtexError, ValueError) as error:
            page.fault(offset, f"bad work `{key}`: {error}")
