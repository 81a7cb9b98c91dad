"""The page in Chromium."""

import shutil
from urllib.parse import quote

import pytest
from playwright.sync_api import expect, sync_playwright

PAGES = [
    *("", "?q=森", "?since=x", "?q=鯨", "person?name=森花子", "meetings/1", "meetings/3", "upcoming"),
    *("meetings", "meetings?since=x", "meetings/1/source", "institutions/1", "?person_id=1&institution_id=1"),
    *("offers", "drops", "offers/1", "sites", "nowhere"),
]
# The least contrast between any text and what lies behind it, as WCAG measures it.
LEAST_CONTRAST = """() => {
  const light = colour => colour.match(/[\\d.]+/g).slice(0, 3).map(value => value / 255)
    .map(value => value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4)
    .reduce((sum, value, index) => sum + value * [0.2126, 0.7152, 0.0722][index], 0.05);
  const behind = element => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour.startsWith('rgb(') ? colour : behind(element.parentElement);
  };
  return Math.min(...[...document.body.querySelectorAll('*')].filter(e => e.innerText).map(element => {
    const ratio = light(getComputedStyle(element).color) / light(behind(element));
    return Math.max(ratio, 1 / ratio);
  }));
}"""


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        quiet = [
            "--disable-background-networking",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ]
        with playwright.chromium.launch(executable_path=program, args=quiet) as browser:
            yield browser


def test_a_search_by_keyboard_alone_with_no_javascript(browser, site):
    with browser.new_context(java_script_enabled=False, locale="ja-JP") as context:
        page = context.new_page()
        page.goto(site)
        page.keyboard.press("Tab")
        expect(page.get_by_role("link", name="本文へ移動")).to_be_in_viewport()
        for key in ("Enter", "Tab", "Tab", "Tab"):
            page.keyboard.press(key)
        expect(page.get_by_role("textbox", name="著者")).to_be_focused()
        page.keyboard.type("森")
        page.keyboard.press("Tab")
        page.keyboard.type("京大")
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading", level=1)).to_have_text("発表 1 件")
        expect(page.locator("mark")).to_have_text(["森", "京大"])

        shared = context.new_page()
        shared.goto(page.url)
        with shared.expect_download() as download:
            shared.get_by_role("link", name="CSV").press("Enter")
        assert "分散ｶﾞｲﾄﾞの設計" in download.value.path().read_text(encoding="utf-8-sig")
        shared.get_by_role("link", name="森花子").press("Enter")
        expect(shared.get_by_role("heading", level=1)).to_have_text("森 花子")


def test_from_sorted_offers_to_a_chart(browser, site):
    with browser.new_context(locale="en-GB") as context:
        page = context.new_page()
        page.goto(f"{site}offers")
        page.get_by_label("Order").select_option("dearest")
        page.get_by_role("button", name="Search").click()
        page.wait_for_url("**sort=dearest")
        page.locator("td.name a").first.click()
        expect(page.get_by_role("img", name="Price history").locator("circle")).to_have_count(3)


@pytest.mark.parametrize(
    ("width", "scheme", "locale"), [(320, "dark", "en"), (390, "light", "ja"), (1280, "dark", "ja")]
)
def test_every_page_fits_is_legible_and_asks_nothing_of_other_hosts(browser, site, width, scheme, locale):
    with browser.new_context(
        viewport={"width": width, "height": 800}, color_scheme=scheme, locale=locale
    ) as context:
        page, requests, refusals = context.new_page(), [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda said: "Content Security Policy" in said.text and refusals.append(said.text))
        for address in PAGES:
            page.goto(site + quote(address, safe="/?=&"))
            assert page.evaluate("document.documentElement.scrollWidth") <= width, address
            assert page.evaluate(LEAST_CONTRAST) >= 4.5, address
        red = page.evaluate("+getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]")
        assert (red < 128) == (scheme == "dark")
        assert refusals == []
        assert all(url.startswith(site) for url in requests)
