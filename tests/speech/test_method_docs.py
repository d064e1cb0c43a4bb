import re
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("page", "printed"),
    [
        ("speech-formats.md", "la casa -0.3 [1.0, 0.75]\nla caza -1.4 [1.0, 0.25]\n"),
        ("speech-learners.md", "la casa\n"),
    ],
)
def test_the_example_runs(page, printed, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    text = (Path(__file__).parents[2] / "docs" / page).read_text("utf-8")
    exec("\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), {})
    assert capsys.readouterr().out == printed
