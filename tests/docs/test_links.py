from urllib.parse import urlsplit

import pytest

from tests.docs.pages import PAGES, ROOT, anchors, links


def followed(page):
    """The file and the anchor of each link within the repository."""
    for link in map(urlsplit, links(page)):
        if not link.scheme:
            yield ((ROOT / page).parent / link.path).resolve() if link.path else ROOT / page, link.fragment


@pytest.mark.parametrize("page", PAGES)
def test_every_link_leads_to_a_file_and_to_one_heading(page):
    for target, anchor in followed(page):
        assert target.exists()
        assert not anchor or anchors(target).count(anchor) == 1, f"{target.name}#{anchor}"


def test_the_readme_links_to_every_page():
    linked = {target for target, _ in followed("README.md")}
    assert [page for page in PAGES if page.startswith("docs/") and ROOT / page not in linked] == []
