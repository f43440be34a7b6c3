import re

from sportlake.training.report import Report

HOSTILE = '"><script>$\\broken{$'


def test_a_page_escapes_all_text_and_needs_no_other_file():
    page = Report(HOSTILE, verdict=HOSTILE, credits=[HOSTILE])
    page.heading(HOSTILE)
    page.text(HOSTILE)
    page.table([{HOSTILE: HOSTILE}])
    with page.chart(HOSTILE) as figure:
        figure.suptitle(HOSTILE)
    html = page.html()
    assert "<script" not in html
    assert re.findall(r'(?:src|href)="(\w+)', html) == ["data"]


def test_a_page_of_simulated_data_says_so():
    assert "Simulated data" in Report("Title", simulated=True).html()
    assert "imulated data" not in Report("Title").html()
