"""Chromium and Firefox behind the few actions that the tests of history and focus need."""

import time

# Whether the focus is on the row of an open check, and that row lies in the window.
_FOCUSED_CHECK = """
const row = document.activeElement.closest(".check[open]"), box = document.activeElement.getBoundingClientRect();
return row && box.top >= -1 && box.bottom <= innerHeight ? row.dataset.key : null;
"""


class Browser:
    def wait_for(self, script, expected):
        """Assert that a script's value becomes the expected one, since history moves in its own time."""
        deadline = time.monotonic() + 20
        while (value := self.run(script)) != expected and time.monotonic() < deadline:
            time.sleep(0.02)
        assert value == expected

    def expect_in_view(self, key):
        self.wait_for(_FOCUSED_CHECK, key)

    def back(self):
        self.run("history.back()")

    def paste(self, fragment):
        self.run(f"location.href = {fragment!r}")


class Chromium(Browser):
    def __init__(self, page):
        self._page = page

    def open(self, url):
        self._page.goto("about:blank")
        self._page.goto(url)

    def run(self, script):
        return self._page.evaluate(f"() => {{ {script} }}")

    def click(self, selector, index=0):
        self._page.locator(selector).nth(index).click()

    def type(self, selector, text):
        self._page.locator(selector).press_sequentially(text)


class Firefox(Browser):
    def __init__(self, marionette):
        self._marionette = marionette

    def open(self, url):
        self._marionette.navigate("about:blank")
        self._marionette.navigate(url)

    def run(self, script):
        return self._marionette.execute_script(script)

    def click(self, selector, index=0):
        self._marionette.find_elements("css selector", selector)[index].click()

    def type(self, selector, text):
        self._marionette.find_element("css selector", selector).send_keys(text)
