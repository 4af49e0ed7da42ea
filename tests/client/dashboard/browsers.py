"""The system's own browser, started once for all of the dashboard's tests.

It is Chromium, or with `TEST_BROWSER=firefox` a stock Firefox, driven over WebDriver BiDi.
CONTRIBUTING.md says which Playwright can do that.
"""

import os
import shutil
from contextlib import ExitStack
from functools import cache
from tempfile import TemporaryDirectory

import pytest

_PROGRAMS = {
    "chromium": ("chromium", "chromium-browser", "google-chrome"),
    "firefox": ("firefox-esr", "firefox"),
}
# Chromium draws its own address bar with hidden pages, which cost more than ours. This list takes
# the place of Playwright's, so it ends with the features of that one which matter here.
_UNWANTED = """WebUIOmniboxPopup WebUIOmniboxAimPopup WebUIOmniboxFullPopup InitialWebUI
    WebUIReloadButton PreloadTopChromeWebUI SpareRendererForSitePerProcess
    AimEnabled AvoidUnnecessaryBeforeUnloadCheckSync DestroyProfileOnBrowserClose HttpsUpgrades
    HttpsFirstBalancedModeAutoEnable LensOverlay MediaRouter NetworkTimeServiceQuerying
    OptimizationHints PaintHolding PreconnectToSearch"""
_LEAN = [
    "--disable-gpu",
    "--disable-software-rasterizer",
    f"--disable-features={','.join(_UNWANTED.split())}",
]
_running = ExitStack()


@cache
def window():
    """Return the one browser context. Each test's server has its own port, and so its storage."""
    name = os.environ.get("TEST_BROWSER", "chromium")
    if name not in _PROGRAMS:
        pytest.fail(f"TEST_BROWSER is {name!r}; choose from {', '.join(_PROGRAMS)}")
    program = next(filter(None, map(shutil.which, _PROGRAMS[name])), None)
    if program is None:
        is_needed = os.environ.get("CI") or "TEST_BROWSER" in os.environ
        (pytest.fail if is_needed else pytest.skip)(f"there is no {name} on PATH")
    from playwright.sync_api import expect, sync_playwright

    _running.close()  # what an earlier start left when it failed
    expect.set_options(timeout=30_000)
    user = _running.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))
    environment = {**os.environ, "HOME": user, "XDG_CONFIG_HOME": user}
    playwright = _running.enter_context(sync_playwright())
    options = {"channel": "moz-firefox"} if name == "firefox" else {"args": _LEAN}
    browser = playwright[name].launch(executable_path=program, env=environment, **options)
    return _running.enter_context(browser).new_context()


def close():
    """End the browser and Playwright's event loop, if they were started."""
    window.cache_clear()
    _running.close()
