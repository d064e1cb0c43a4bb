import json

import pytest
from lxml import html

from semdecode.cli import main
from semdecode.evaluation.results import evaluate
from semdecode.folder.description import describe
from semdecode.report.page import write_report
from tests.evaluation.outputs import BETTER, LINES, WORSE
from tests.text.documents.samples import DOCS, FIRST, SOURCE, WMT_XML, save

MARKUP = """</script><script>alert("x")</script> <img src=x onerror=alert(1)> &amp; ]]> <!-- 'a' $b$ {{ c }}"""
COPIES = 72  # of the sample's lines, which makes over 3,000 sentences
SIZE = 1 + COPIES * len(LINES)
SYSTEM = {
    "genres": [{"number": 0, "top_words": ["cat", MARKUP], "sentences": 1200, "dev_sentences": 30, "gain": 0.4}],
    "gains": [{"part": "genres", "dev_bleu": 25.0, "gain": 0.3, "used": True}],
}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    def text(lines):
        return [MARKUP, *lines * COPIES]

    outputs = {"phrase": text(WORSE), "chart": text(BETTER), MARKUP: text(BETTER)}
    evaluation = evaluate(outputs, [[line] for line in text(LINES)], metrics=["wer"])
    path = tmp_path_factory.mktemp("report") / "report.html"
    write_report(
        path,
        evaluation,
        title=MARKUP,
        source=text(["Una frase."] * len(LINES)),
        docs=[MARKUP, *(f"doc-{at}." for at in range(1, SIZE))],
        paths=["chart" if at % 3 == 1 else "phrase" for at in range(SIZE)],
        genres=[0 if at < 10 else None for at in range(SIZE)],
        system=SYSTEM,
        curves={MARKUP: [20.0, 21.5]},
        facts={MARKUP: MARKUP},
    )
    return path


def sections(path):
    return html.parse(path).xpath("//section/@id")


def test_markup_stays_text_in_the_file(report):
    tree = html.parse(report)
    assert sections(report) == ["results", "contrast", "genres", "gains", "tuning", "sentences"]
    assert tree.findtext(".//h1") == tree.findtext(".//title") == MARKUP
    data, _ = tree.findall(".//script")
    assert json.loads(data.text)["source"][0] == MARKUP
    assert all(address.startswith("data:image/svg") for address in tree.xpath("//@src | //@href"))


def test_the_table_stars_significant_gains(report):
    rows = html.parse(report).xpath("//table[@id='scores']/tbody/tr")
    assert ["*" in row.findtext("td/small", "") for row in rows] == [False, True, True]


def test_evaluate_gives_the_parts_that_need_no_system_and_the_same_page_each_time(tmp_path):
    output, reference = str(save(tmp_path, "out", FIRST)), f"--reference={save(tmp_path, 'set', WMT_XML)}"
    for name, outputs in {"one": [output], "two": [output] * 2, "again": [output] * 2}.items():
        assert main(["evaluate", *outputs, reference, "--metrics=bleu", f"--report={tmp_path / name}"]) == 0
    assert sections(tmp_path / "one") == ["results", "sentences"]
    assert sections(tmp_path / "two") == ["results", "contrast", "sentences"]
    assert (tmp_path / "two").read_bytes() == (tmp_path / "again").read_bytes()
    data = json.loads(html.parse(tmp_path / "one").findtext(".//script"))
    assert (data["source"], data["docs"]) == (SOURCE, DOCS)


def test_a_trained_system_gives_its_tuning_curves(tmp_path, trained_system):
    write_report(tmp_path / "page", evaluate({"a": ["x"]}, [["x"]], metrics=["wer"]), system=describe(trained_system))
    assert "phrase weights" in html.parse(tmp_path / "page").getroot().get_element_by_id("tuning").text_content()


def test_a_browser_shows_markup_as_text_and_draws_every_figure(report, open_page):
    page = open_page(report)
    assert page.locator(".sentence").first.locator("p").all_text_contents() == [MARKUP] * 3
    assert page.evaluate("[...document.images].map((image) => image.naturalWidth > 0)") == [True] * 4
    page.fill("#search", "]]> <!-- 'A' $b$")
    assert page.locator("mark").all_text_contents() == ["]]> <!-- 'a' $b$"] * 3
    page.set_viewport_size({"width": 400, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 400


def test_a_browser_searches_filters_sorts_and_turns_pages(report, open_page):
    page = open_page(report)

    def shown():
        return [*map(int, page.locator(".sentence > header b").all_text_contents())]

    assert (shown(), page.text_content("#count")) == ([*range(1, 26)], f"1–25 of {SIZE:,}")
    page.click("#next")
    assert shown() == [*range(26, 51)]
    page.fill("#search", "doc-2999.")
    assert shown() == [3000]
    assert page.is_disabled("#next") and page.is_disabled("#previous")
    page.fill("#search", "no such words")
    assert (shown(), page.text_content("#count")) == ([], "No sentence matches")
    page.fill("#search", "")
    page.select_option("#filter", label="Routed to chart")
    assert shown()[:3] == [2, 5, 8]
    page.select_option("#filter", label="Genre 0")
    page.select_option("#order", label="Best for chart first")
    gaps = json.loads(page.text_content("#data"))["gaps"]
    assert shown() == sorted(range(1, 11), key=lambda number: gaps[number - 1])
