"""The docs' examples run, and their links lead somewhere. Blocks marked `py` are only shown."""

import re
from urllib.parse import urlsplit

import pytest

from tests.conftest import ROOT
from tests.test_pages import visit

PAGES = {path.name: path for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
TEXTS = {name: path.read_text("utf-8") for name, path in PAGES.items()}


@pytest.mark.parametrize("name", [name for name in TEXTS if "```python" in TEXTS[name]])
def test_examples_run(name, tmp_path, monkeypatch, capsys, registry):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(re.findall(r"```python\n(.*?)```", TEXTS[name], re.S)), {"__name__": "__main__"})
    assert capsys.readouterr().out


@pytest.mark.parametrize("link", re.findall(r"^/\w*\?.*", TEXTS["guide.md"], re.M))
def test_example_links_open(link):
    app = visit(urlsplit(link).query, urlsplit(link).path.strip("/"))
    assert app.title and not app.warning and not app.error


@pytest.mark.parametrize("name", PAGES)
def test_links_between_pages(name):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", TEXTS[name]):
        target = PAGES[name].parent / (file or name)
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]
