"""The manual's links lead somewhere, and its command lines are ones that `offblock` accepts."""

import re
import shlex
from itertools import takewhile
from pathlib import Path

import pytest
import typer

from offblock.cli import build_app

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"```(\w*)\n(.*?)```", re.DOTALL)
LINK = re.compile(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)")
# A command goes on over indented lines.
COMMAND = re.compile(r"^( *)offblock .*(?:\n\1 +\S.*)*", re.MULTILINE)
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def prose(page):
    return BLOCK.sub("", page.read_text())


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def find(words):
    """The command that the first words name, and the words after them."""
    command = typer.main.get_command(build_app())
    while words and hasattr(command, "commands") and not words[0].startswith("-"):
        command, words = command.commands[words[0]], words[1:]
    return command, words


@every_page
def test_links_lead_to_a_file_and_a_heading(page):
    for path, anchor in LINK.findall(prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    linked = {ROOT / path for path, _ in LINK.findall(prose(ROOT / "README.md"))}
    assert set(ROOT.glob("docs/*.md")) <= linked


@every_page
def test_command_lines_parse(page):
    scripts = [text for language, text in BLOCK.findall(page.read_text()) if language in ("", "sh")]
    for line in COMMAND.finditer("\n".join(scripts)):
        words = shlex.split(line[0].replace("\\\n", ""), comments=True)
        command, arguments = find(list(takewhile(lambda word: word != ">", words[1:])))
        command.make_context(line[0], arguments)


@every_page
def test_commands_in_the_text_exist_with_their_options(page):
    """These may leave arguments out, or have placeholders for them."""
    for line in re.findall(r"`offblock\s+([^`]+)`", prose(page)):
        command, arguments = find(line.split())
        options = {name for parameter in command.params for name in parameter.opts}
        named = {word for word in arguments if word.startswith("--")}
        assert command.name == "dbt" or named <= {*options, "--help"}, line
