import re
import shlex
from pathlib import Path

import pytest

from salesagent.cli import app
from salesagent.settings import Settings

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


def test_every_command_and_setting_is_documented():
    text = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    commands = [f"`salesagent {command.name or command.callback.__name__}" for command in app.registered_commands]
    assert [name for name in [*commands, *(f"`{name}`" for name in Settings.model_fields)] if name not in text] == []


def test_the_python_examples_run(capsys):
    for code in blocks("docs/python.md", "python"):
        exec(code, {})
    assert "DELETE is not allowed" in capsys.readouterr().out


def test_the_semantic_example_works_on_the_demo(analyst_on):
    analyst = analyst_on(semantic=blocks("docs/semantic-file.md", "yaml")[0])
    assert [analyst.ask(q).status for q in ("basket value by country", "Who joined most recently?")] == ["answered"] * 2


def test_the_readme_shows_what_its_first_command_prints(cli):
    command = shlex.split(blocks("README.md", "sh")[0].splitlines()[0].rpartition("salesagent ")[2])
    assert cli(*command).stdout.split() == blocks("README.md", "text")[0].split()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
