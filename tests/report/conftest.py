import shutil

import pytest

OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or pytest.skip("there is no chromium on PATH to show the report in")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=program, args=OFFLINE)
        yield launched
        launched.close()


@pytest.fixture
def open_page(browser):
    """Open a file. The test fails if the page reports an error, opens a dialog or asks for anything else."""
    page, faults, requests = browser.new_page(), [], []
    for event in "pageerror", "console", "dialog":
        page.on(event, lambda fault: faults.append(fault))
    page.on("request", lambda request: requests.append(request.url))

    def open_file(path):
        page.goto(path.as_uri())
        return page

    yield open_file
    page.close()
    assert not faults
    assert len([url for url in requests if not url.startswith("data:")]) == 1
