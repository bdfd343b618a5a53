import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "agent/weights/README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_reference_is_what_the_code_says():
    page = runpy.run_path(str(ROOT / "docs/reference.py"))["page"]
    assert (ROOT / "docs/reference.md").read_text() == page() + "\n"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files_that_exist(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
