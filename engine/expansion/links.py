"""The link follower: what an acronym's link says of it, and then what the linked page says."""

import re
from collections.abc import Sequence
from urllib.parse import unquote

from ...models.expansion.languages import Language
from ...models.expansion.markup import Link, read_html
from ...models.expansion.passage import Passage
from ...models.expansion.short_forms import short_key, singular
from ...schemas import limits
from ...schemas.settings.expansion import ExpansionSettings
from .acronyms import Acronym
from .reading import Reader, Reading

_ABBR_CONFIDENCE = 0.97
_MAX_TITLE_CHARS = 300
_LINKS_TRIED = 3
_QUALIFIER = re.compile(r" \([^()]*\)\Z")


def abbreviations_in(reading: Reading) -> set[str]:
    """Return the labels that the markup itself declares to be short forms."""
    return {
        link.label
        for link in reading.links
        if link.tag != "a"
        and link.title
        and len(link.label) <= limits.MAX_SHORT_FORM_CHARS
        and short_key(link.label)
    }


class LinkFollower:
    """Settles the undefined acronyms that links explain."""

    def __init__(self, reader: Reader, settings: ExpansionSettings) -> None:
        self._reader, self._max_pages = reader, settings.link_max_pages
        self._fetcher = None
        if settings.link_hosts:
            from .fetching import Fetcher

            self._fetcher = Fetcher(settings)

    def follow(self, readings: Sequence[Reading], found: Sequence[Sequence[Acronym]]) -> None:
        """Try titles, with no network, and then the pages that may be fetched."""
        wanted: list[tuple[Reading, Acronym, str]] = []
        for reading, acronyms in zip(readings, found, strict=True):
            by_label: dict[str, list[Link]] = {}
            for link in sorted(dict.fromkeys(reading.links), key=lambda link: link.tag == "a"):
                by_label.setdefault(singular(link.label), []).append(link)
            pages: set[str] = set()
            for acronym in acronyms if by_label else ():
                links = by_label.get(singular(acronym.short), [])[:_LINKS_TRIED]
                if acronym.source == "text" or any(
                    self._by_title(acronym, link, reading) for link in links
                ):
                    continue
                if url := self._fetchable(links, reading):
                    if url in pages or len(pages) < self._max_pages:
                        pages.add(url)
                        wanted.append((reading, acronym, url))
                    else:
                        _warn(reading, "there are more than ACROSTREAM_LINK_MAX_PAGES")
        if wanted:
            self._by_pages(wanted)

    def _by_title(self, acronym: Acronym, link: Link, reading: Reading) -> bool:
        if link.tag != "a":
            if link.title and link.title != link.label:
                acronym.settle(link.title[: limits.MAX_NAME_CHARS], _ABBR_CONFIDENCE, "link")
            return acronym.source == "link"
        # A wiki's address is its title.
        page = (
            unquote(re.split("[?#]", link.href)[0].rpartition("/")[2]) if "_" in link.href else ""
        )
        for title in filter(None, (link.title, page.replace("_", " ").removesuffix(".html"))):
            text = f"{_QUALIFIER.sub('', title[:_MAX_TITLE_CHARS])} ({acronym.short})"
            if _settle(acronym, self._read(reading, Passage.of(text), reading.language)):
                return True
        return False

    def _read(self, linking: Reading, passage: Passage, language: Language) -> Reading:
        reading = Reading(linking.document, passage, language, [], [])
        reading.define(self._reader.extractor.extract(passage.text, language))
        return reading

    def _fetchable(self, links: Sequence[Link], reading: Reading) -> str | None:
        fetcher = self._fetcher
        hrefs = [link.href for link in links if link.href and not link.href.startswith("#")]
        urls = (fetcher.resolve(reading.document.url, href) for href in hrefs) if fetcher else ()
        return next(filter(None, urls), None)

    def _by_pages(self, wanted: Sequence[tuple[Reading, Acronym, str]]) -> None:
        pages = self._fetcher.fetch({url for _, _, url in wanted}) if self._fetcher else {}
        read: dict[str, Reading] = {}
        for reading, acronym, url in wanted:
            page = pages[url]
            if isinstance(page, str):
                _warn(reading, page)
                continue
            if url not in read:
                passage = read_html(page.body)[0] if page.is_html else Passage.of(page.body)
                read[url] = self._read(reading, passage, self._reader.languages.guess(passage.text))
            _settle(acronym, read[url])


def _settle(acronym: Acronym, linked: Reading) -> bool:
    """Answer from a title or a page, if that defines the acronym."""
    if meanings := linked.definitions.get(singular(acronym.short)):
        acronym.settle(meanings[0].long, meanings[0].confidence, "link")
    return bool(meanings)


def _warn(reading: Reading, reason: str) -> None:
    if (warning := f"a link was not followed: {reason}") not in reading.warnings:
        reading.warnings.append(warning)
