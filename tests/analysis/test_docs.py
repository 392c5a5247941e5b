"""The manual: its links lead somewhere, its command lines parse, and its first tutorial works."""

import re
import shlex
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from pqvp.cli.commands import make_parser

ROOT = Path(__file__).parents[2]
DOCS = sorted(ROOT.glob("docs/**/*.md"))
PAGES = [ROOT / "README.md", *DOCS, *ROOT.glob("analysis/pqvp/templates/*/README.md")]
WHOLE_COMMAND = re.compile(r"pqvp \w+ \w")
PLACEHOLDER = re.compile(r"\b[A-Z]+\b|\.\.\.")


def tokens(page):
    for block in MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8")):
        yield block
        yield from block.children or ()


def anchors(page):
    """As GitHub makes them from the headings."""
    found = list(tokens(page))
    titles = [found[i + 1].content for i, each in enumerate(found) if each.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    """The file and the anchor of each relative link or image."""
    for token in tokens(page):
        target = token.attrGet("href") or token.attrGet("src")
        if target and "://" not in target:
            name, _, anchor = target.partition("#")
            yield (page.parent / name).resolve() if name else page, anchor


def broken_links(page):
    return [
        f"{file.name}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]


def command_lines(page):
    """Those of code blocks, and those in the text that have an argument and no placeholder."""
    for token in tokens(page):
        text = token.content.replace("\\\n", " ")
        if token.type == "code_inline":
            if not WHOLE_COMMAND.match(text) or PLACEHOLDER.search(text):
                continue
        elif token.type not in ("fence", "code_block") or token.info not in ("", "sh", "console"):
            continue
        for line in re.findall(r"(?:^ *|^\$ |&& )pqvp (.*?)(?= [&|#]| 2?>|$)", text, re.MULTILINE):
            yield shlex.split(line.replace("$PORT", "3333"))


def refused_commands(page):
    refused = []
    for arguments in command_lines(page):
        try:
            make_parser().parse_args(arguments)
        except SystemExit as stop:
            if stop.code:
                refused.append(shlex.join(arguments))
    return refused


@pytest.mark.parametrize("check", [broken_links, refused_commands])
def test_no_page_has(check):
    assert {str(page.relative_to(ROOT)): found for page in PAGES if (found := check(page))} == {}


def test_the_checks_find_mistakes(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# A `--set` title\n\n[a](#a---set-title) [b](#absent) ![c](absent.png)\n\n"
        "`pqvp list xnet --all`\n\n"
        "```console\n$ pqvp run xnet && pqvp run xnet \\\n --fidelty lt >log\n```\n"
    )
    assert broken_links(page) == ["page.md#absent", "absent.png#"]
    assert refused_commands(page) == ["list xnet --all", "run xnet --fidelty lt"]


def test_the_readme_leads_to_every_page():
    def linked_from(page):
        return {file for file, _ in links(ROOT / page)}

    index = ROOT / "docs/README.md"
    examples = linked_from("docs/study/report.md") & set(ROOT.glob("docs/study/examples/*"))
    assert index in linked_from("README.md")
    assert set(DOCS) - {index} - linked_from(index) - examples == set()


def test_the_study_tutorial_works_word_for_word(follow_tutorial):
    follow_tutorial("start/first-study.md")


def test_the_core_tutorial_works_word_for_word(follow_tutorial):
    follow_tutorial("study/first-model.md")


def test_the_page_on_assumed_accelerators_works_word_for_word(follow_tutorial):
    follow_tutorial("study/whatif.md")
