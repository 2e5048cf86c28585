"""Lets pages that are written to be read in the repository build as a site (see mkdocs.yml)."""

from __future__ import annotations

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit
from xml.etree.ElementTree import Element

from markdown import Extension, Markdown
from markdown.treeprocessors import Treeprocessor
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page

ROOT = Path(__file__).resolve().parent.parent


class RepositoryLinks(Extension, Treeprocessor):
    """The site holds only docs/, so a link to another file of the repository becomes plain text."""

    page_folder = ROOT / "docs"

    def extendMarkdown(self, md: Markdown) -> None:
        # After links are parsed (20), and before MkDocs checks them (0).
        md.treeprocessors.register(self, "repository_links", 10)

    def run(self, root: Element) -> None:
        for link in root.iter("a"):
            address = urlsplit(link.get("href", ""))
            target = (self.page_folder / unquote(address.path)).resolve()
            # A link to a missing file stays, so that the strict build fails on it.
            if not address.scheme and target.exists() and not target.is_relative_to(ROOT / "docs"):
                link.tag = "span"
                link.attrib = {"title": f"{target.relative_to(ROOT)} in the repository"}


_links = RepositoryLinks()


def github_anchor(heading: str, separator: str) -> str:
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", separator)


def on_config(config: MkDocsConfig) -> None:
    config.mdx_configs["toc"]["slugify"] = github_anchor
    config.markdown_extensions.append(_links)


def on_page_markdown(markdown: str, page: Page, **_: object) -> None:
    _links.page_folder = (ROOT / "docs" / page.file.src_uri).parent
