import re

from gradio_client import Client
from playwright.sync_api import expect

from hf_bilingual.cli import main


def test_the_published_folder_starts_and_answers_from_its_own_copy_of_the_package(shared_server, tmp_path):
    assert main(["publish", "space", "name", "--dry-run", str(tmp_path / "space")]) == 0
    # Python puts the script's folder first on its path, ahead of the installed package.
    shared_server.run_with(str(tmp_path / "space" / "app.py"))
    client = Client(shared_server.url, verbose=False, analytics_enabled=False)
    assert [0, 1] in client.predict(["本", "を", "読む"], ["đọc", "sách"], api_name="/align")["links"]
    assert client.predict("dog", "chó", api_name="/similarity") > 7
    client.close()


def test_a_published_metric_has_a_page_that_contacts_nobody(shared_server, blank_page, tmp_path):
    assert main(["publish", "word_alignment", "my-metric", "--dry-run", str(tmp_path / "space")]) == 0
    shared_server.run_with(str(tmp_path / "space" / "app.py"))
    elsewhere = []
    blank_page.route(
        lambda address: not address.startswith(shared_server.url),
        lambda route: (elsewhere.append(route.request.url), route.abort()),
    )
    blank_page.goto(shared_server.url)
    blank_page.get_by_role("button", name="Compute").click()
    expect(blank_page.get_by_label("scores")).to_have_value(re.compile(r'"signature": "word_alignment\|'))
    assert elsewhere == []
    shared_server.assert_fetches_no_url("/compute")
