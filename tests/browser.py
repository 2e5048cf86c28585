"""Headless Chromium, and a report as its reader meets it."""

import shutil

import pytest

from tests.outside import unavailable


@pytest.fixture(scope="module")
def browser():
    """For one module only: Playwright keeps an event loop running in this thread, which other tests would meet."""
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        unavailable("needs chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Opens pages. The test fails if one logs anything or asks for anything but itself."""
    tabs = []

    def visit(path, **options):
        tabs.append(Tab(browser.new_page(**options), path))
        return tabs[-1]

    yield visit
    for tab in tabs:
        tab.page.close()
    assert [tab.complaints for tab in tabs] == [[]] * len(tabs)


class Tab:
    def __init__(self, page, path):
        self.page, self.complaints = page, []
        page.on("console", lambda message: self.complaints.append(message.text))
        page.on("pageerror", lambda error: self.complaints.append(str(error)))
        page.on(
            "request", lambda request: request.url == path.as_uri() or self.complaints.append(request.url)
        )
        page.goto(path.as_uri())

    def text(self, selector="body"):
        return "\n".join(self.page.locator(selector).all_text_contents())

    def count(self, selector):
        return self.page.locator(selector).count()

    def choose(self, facet, value):
        self.page.select_option(f"select[name={facet}]", value)

    def search(self, words):
        self.page.fill("#search", words)

    def listed(self):
        return self.page.locator(".item > summary > b").all_text_contents()

    def open(self, index=0):
        """The text of that item's body."""
        item = self.page.locator(".item").nth(index)
        if item.get_attribute("open") is None:
            item.locator("> summary").click()
        return item.locator(".body").text_content()

    def fits_its_window(self):
        return self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
