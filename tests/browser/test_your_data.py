import pandas as pd
from playwright.sync_api import expect

from tests.browser.driver import free_port, serve
from tests.own_data.samples import csv, customers

TABLE = customers()
MARKUP = "<a href=x>**b**</a>"


def upload(visitor, content, name="mine.csv"):
    file = {"name": name, "mimeType": "text/csv", "buffer": content}
    visitor.page.locator("input[type=file]").set_input_files(file)


def without_waiting_for_the_example(visit, **options):
    """Its scores come from workers of low priority, which are very slow on a busy machine."""
    visitor = visit(**options)
    visitor.page.goto(f"{visitor.url}/your-data")
    return visitor


def choose(visitor, label, option):
    visitor.page.get_by_role("combobox", name=label).click()
    visitor.page.get_by_role("option", name=option, exact=True).click()


def view(visitor, name, chart):
    visitor.page.locator(".st-key-own-view").get_by_text(name).click()
    expect(visitor.chart(chart)).to_be_visible()
    return visitor.settle()


def test_from_the_example_to_a_download_that_nobody_else_sees(visit):
    visitor = visit("your-data")
    page, reading = visitor.page, visitor.page.locator(".own-reading")
    assert visitor.trace("class benign", "projection")
    expect(page.locator(".own_scores")).to_contain_text("random forest")

    plans = TABLE.plan.replace({"gold": MARKUP, "basic": "=1+1"})
    table = TABLE.assign(plan=plans).rename(columns={"plan": "<i>plan</i>", "id": "<b>x</b> id"})
    upload(visitor, ("Title\n" + csv(table, sep=";", decimal=",")).encode("utf-16"))
    expect(reading).to_contain_text("Left out (identifier): '<b>x</b> id'")
    visitor.settle()
    expect(visitor.chart("projection")).to_contain_text(f"class {MARKUP}")
    expect(visitor.chart("predicted_against_actual")).to_contain_text("actual <i>plan</i>")
    expect(page.locator(".own_preview")).to_contain_text(MARKUP)
    assert page.locator(".st-key-page :is(a[href=x], svg a, i, strong)").count() == 0

    saved = pd.read_csv(visitor.download(page.get_by_role("button", name="Download predictions")))
    assert saved.balance.tolist() == [str(each).replace(".", ",") for each in TABLE.balance]
    predicted = [MARKUP if balance > 0 else "'=1+1" for balance in TABLE.balance]
    assert saved["predicted_<i>plan</i>"].tolist() == predicted

    view(visitor, "Live sliders", "stability_map")
    visitor.type("lambda1", 3)
    expect(page.locator(".verdict")).to_contain_text("Saddle point")
    expect(page.locator(".own_split")).to_contain_text("19 labeled and 13 unlabeled")
    view(visitor, "Sweep", "sweep_errors")
    visitor.type("n_seeds", 2)
    expect(page.locator(".progress")).to_contain_text("2 of 2 seeds")

    stranger = visit("your-data")
    stranger.page.goto(page.url)
    expect(stranger.page.get_by_role("alert")).to_contain_text("The uploaded file is gone")
    assert "mine.csv" not in stranger.page.content()

    visitor.switch_to("Sinc").switch_to("Your data")
    expect(reading).to_contain_text("<i>plan</i>")


def test_a_refused_file_is_mended_with_the_controls(visit):
    # Scrolling would close an open list.
    visitor = without_waiting_for_the_example(visit, viewport={"width": 1366, "height": 1600})
    page, reading = visitor.page, visitor.page.locator(".own-reading")
    upload(visitor, b"size;grade\n1.250;1\n2.500;2\n3.750;3\n1.300;\n")
    expect(page.get_by_role("alert")).to_contain_text("'1.250' in row 2 may have a decimal mark")
    assert page.locator(".live-chart").count() == 0
    page.get_by_text("How to read it", exact=True).click()
    # While the section unfolds it scrolls within itself, which would close the list too.
    page.wait_for_function(
        "(section => section.open && !section.getAnimations().length && section.offsetHeight > 500)"
        "(document.querySelector('.st-key-own-reading details'))"
    )
    choose(visitor, "Decimal mark", "comma")
    expect(reading).to_contain_text("Regression of 'grade'")
    choose(visitor, "Task", "classification")
    expect(reading).to_contain_text(
        "Classification of 'grade' into '1', '2', '3', because you chose it"
    )
    expect(page.locator(".own_scores")).to_contain_text("too few labels")


def test_old_results_and_settings_never_pass_for_a_new_files(visit, tmp_path):
    visitor = visit("your-data")
    page, reading = visitor.page, visitor.page.locator(".own-reading")
    content = csv(TABLE[["balance", "age", "plan"]]).encode()
    upload(visitor, content)
    expect(visitor.chart("projection")).to_contain_text("decision boundary")
    view(visitor, "Live sliders", "live_fit")
    visitor.type("lambda1", 0.25)
    visitor.expect_in_link("lambda1=0.25")

    (large := tmp_path / "large.csv").write_bytes(bytes(53_000_000))
    page.locator("input[type=file]").set_input_files(large)
    expect(page.get_by_text("up to 50 MB")).to_be_visible()
    expect(reading).to_be_hidden()
    upload(visitor, b"@relation iris\n@data\n1,2\n", "iris.arff")
    expect(page.get_by_role("alert").filter(has_text="ARFF")).to_be_visible()
    expect(page.get_by_text("up to 50 MB")).to_be_hidden()

    upload(visitor, content, "next.csv")
    expect(visitor.chart("projection")).to_be_visible()
    view(visitor, "Live sliders", "live_fit")
    expect(visitor.box("lambda1")).not_to_have_value("0.25")

    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("The uploaded file is gone")
    expect(reading).to_have_count(0)
    choose(visitor, "Data", "Example: Wine")
    expect(reading).to_contain_text("cultivar")


def test_after_a_restart_the_upload_is_said_to_be_gone(visit, tmp_path):
    port = free_port()
    with serve(tmp_path, port=port) as url:
        visitor = without_waiting_for_the_example(visit, url=url)
        page, reading = visitor.page, visitor.page.locator(".own-reading")
        upload(visitor, csv(TABLE).encode())
        expect(reading).to_contain_text("'plan'")
        expect(visitor.chart("projection")).to_contain_text("class gold", timeout=60_000)
    with serve(tmp_path, port=port):
        # The old page stays until its next action, which must not bring the example.
        expect(page.locator("[data-test-connection-state=CONNECTED]")).to_be_attached(
            timeout=60_000
        )
        page.locator(".st-key-own-view").get_by_text("Live sliders").click()
        expect(page.get_by_text("The uploaded file is gone")).to_be_visible()
        expect(reading).to_have_count(0)
        expect(page.get_by_text("mine.csv")).to_have_count(0)
