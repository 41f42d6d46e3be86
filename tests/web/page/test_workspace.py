import re

from playwright.sync_api import expect
from pypdf import PdfReader

from tests.web.serving import TOKEN, rows

DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""
UNLABELLED = """() => [...document.querySelectorAll("button, a, input, select, textarea")]
    .filter((e) => !(e.ariaLabel || e.labels?.length || (e.matches("button, a") && e.textContent.trim())))
    .map((e) => e.outerHTML)"""


def saved(app, control):
    with app.expect_download() as download:
        control.click()
    return download.value


def test_a_dropped_file_is_imported_asked_about_and_deleted(app):
    other = app.context.new_page()
    other.goto(app.web.address)
    app.bring_to_front()
    app.evaluate(
        DROP, ["fruit.csv", "Date,Customer,Revenue\n01/02/2025,Kiwi,10.50\n03/04/2025,Lime,20.25\n05/02/2025,Kiwi,40\n"]
    )
    app.button("Day first").click()
    expect(app.get_by_role("dialog")).to_contain_text(re.compile(r"3 rows and 3 columns.*70\.75"))
    app.button("Ask about this data").click()
    expect(app.get_by_role("heading", level=1)).to_have_text("fruit.csv")
    expect(app.ask("Revenue in February 2025").locator(".summary")).to_contain_text("50.50")
    other.reload()
    expect(other.get_by_role("heading", level=1)).to_have_text("shop.sqlite")
    for name in ("shop.sqlite", "fruit.csv"):
        app.button("Asking about").click()
        app.get_by_role("menuitemradio", name=name).click()
        expect(app.get_by_role("heading", level=1)).to_have_text(name)
    app.get_by_role("link", name="Data", exact=True).click()
    app.get_by_role("tab", name="Import").click()
    app.button("Delete this data").click()
    app.button("Delete", exact=True).click()
    expect(app.get_by_role("heading", level=1)).to_have_text("shop.sqlite")
    assert app.web.workspace.uploads.all() == []


def test_a_bad_row_can_be_left_out(app):
    contents = b"Date,Revenue\n" + b"2025-01-02,10\n" * 200 + b"2025-01-03,oops\n"
    with app.expect_file_chooser() as chooser:
        app.button("Choose a file").click()
    chooser.value.set_files({"name": "sales.csv", "mimeType": "text/csv", "buffer": contents})
    expect(app.get_by_role("alert")).to_contain_text("Row 202")
    app.button("Leave those rows out").click()
    app.button("Ask about this data").click()
    expect(app.locator(".home .warning")).to_contain_text("row 202")


def test_the_review_and_a_pinned_report_download(app):
    app.ask("Revenue by country in 2025").get_by_role("button", name="Download").click()
    assert "Spain,1800" in saved(app, app.get_by_role("menuitem", name="CSV")).path().read_text("utf-8-sig")
    app.button("Pin to a report").click()
    app.get_by_label("Name of the new report").fill("Board pack")
    app.button("Pin", exact=True).click()
    expect(app.locator(".toast")).to_contain_text("Pinned")
    app.get_by_role("link", name="Reports").click()
    app.get_by_label("Period", exact=False).and_(app.locator("select")).select_option("Q1 2025")
    review = saved(app, app.button("PDF").first)
    assert (review.suggested_filename, "Q1 2025" in PdfReader(review.path()).pages[0].extract_text()) == (
        "sales-review-q1-2025.pdf",
        True,
    )
    pinned = app.locator(".report", has_text="Board pack").get_by_role("button", name="Markdown")
    assert "1,800" in saved(app, pinned).path().read_text("utf-8")


def test_a_thread_is_verified_renamed_and_deleted(app):
    app.ask("Revenue in 2025").get_by_role("button", name="Mark verified").click()
    app.get_by_label("The question in full").fill("The big number for 2025")
    app.button("Save").click()
    expect(app.locator(".verified")).to_be_visible()
    address = app.url
    app.button("Options for Revenue in 2025").click()
    app.get_by_role("menuitem", name="Rename").click()
    app.get_by_label("Title").fill("This year")
    app.keyboard.press("Enter")
    app.button("Options for This year").click()
    app.get_by_role("menuitem", name="Delete").click()
    app.button("Delete", exact=True).click()
    expect(app.locator(".threads")).to_contain_text("will be listed here")
    app.goto(address)
    expect(app.get_by_role("alert")).to_contain_text("It may have been deleted")
    assert rows(app.web.ask("The big number for 2025")) == [[3030]]


def test_without_the_cookie_or_the_server_the_page_says_what_to_do(app):
    app.context.clear_cookies()
    app.reload()
    app.get_by_label("Or paste its token").fill(TOKEN)
    app.button("Open", exact=True).click()
    expect(app.locator(".tile").first).to_be_visible()
    app.context.set_offline(True)
    expect(app.ask("Revenue in 2025").get_by_role("alert")).to_contain_text("still running")
    app.context.set_offline(False)
    app.button("Try again").click()
    expect(app.locator(".summary")).to_contain_text("3,030.00")


def test_each_page_fits_a_phone_in_the_dark_and_its_controls_have_names(app):
    app.set_viewport_size({"width": 360, "height": 740})
    app.emulate_media(color_scheme="dark")

    def check(selector):
        expect(app.locator(selector).first).to_be_visible()
        assert (app.evaluate("document.documentElement.scrollWidth") <= 360, app.evaluate(UNLABELLED)) == (True, [])

    check(".tile")
    app.ask("Revenue by customer in Q2 2025 vs Q1 2025")
    check(".plot svg")
    for name, selector in (("Reports", ".report"), ("Data", ".table-entry")):
        app.button("Open the menu").click()
        app.get_by_role("link", name=name, exact=True).click()
        check(selector)
    expect(app.locator("body")).to_have_css("background-color", "rgb(16, 21, 28)")
    app.button("Open the menu").click()
    app.button("Switch to light").click()
    app.reload()
    expect(app.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
