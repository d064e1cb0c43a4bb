import shutil
import xmlrpc.client

import pytest

import semdecode
from semdecode.server.service import system_service
from tests.server.running import TOY, as_command, on_thread
from tests.toy_corpus import DEV, UNSEEN

SOURCE, TARGET = UNSEEN


@pytest.fixture(scope="module", params=["phrase", "chart"])
def path(request):
    return request.param


@pytest.fixture(scope="module")
def client(trained_system, path):
    with on_thread(system_service(trained_system, path=path)) as started:
        yield started


def test_both_protocols_give_what_translate_gives(client, trained_system, path):
    lines = [source for source, _ in DEV] + ["", '<script>x</script> & ]]> "pan" | [a]']
    expected = list(semdecode.load(trained_system, path=path).translate_many(lines))
    assert [client.call({"text": line})["text"] for line in lines] == [each.text for each in expected]
    replies = client.json(lines=lines)[1]["translations"]
    assert [(each["text"], each["score"], each["path"]) for each in replies] == [
        (each.text, each.score, path) for each in expected
    ]


def test_lists_and_search_settings_keep_raw_text(client):
    reply = client.call({"text": SOURCE, "nbest": 3, "nbest-distinct": True, "add-score-breakdown": True})
    assert reply["text"] == reply["nbest"][0]["hyp"] == TARGET
    assert (
        len({entry["hyp"] for entry in reply["nbest"]}) == len(reply["nbest"]) and "LM0=" in reply["nbest"][0]["fvals"]
    )
    assert client.call({"text": SOURCE, "cube-pruning-pop-limit": 500})["text"] == TARGET
    entries = client.json(text=SOURCE, nbest=3)[1]["nbest"]
    assert [entry["text"] for entry in entries] == [entry["hyp"] for entry in reply["nbest"]]


def test_alignments_come_with_the_tokens_that_they_count(client, path):
    reply = client.call({"text": SOURCE, "word-align": "true", "align": "true", "no-ReportSegmentation": "true"})
    source, target = reply["source"].split(), reply["text"].split()
    pairs = {(source[link["source-word"]], target[link["target-word"]]) for link in reply["word-align"]}
    assert {("agua", "water"), (".", ".")} <= pairs
    assert ("align" in reply) == (path == "phrase")


def test_markup_needs_the_drop_in(client):
    with pytest.raises(xmlrpc.client.Fault, match="--server"):
        client.call({"text": SOURCE, "xml-input": "exclusive"})


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("{", "Invalid JSON"),
        ("[" * 100_000, "Invalid JSON"),
        (b'{"text": "\xff"}', "Invalid JSON"),
        ("[]", "should be a table"),
        ("{}", "give either"),
        ('{"txt": "a"}', "did you mean text?"),
        ('{"lines": ["a", 1]}', "lines[2]: should be a valid string"),
        ('{"lines": ["a", "b\\nc"]}', "line 2: the text holds a line break"),
        ('{"lines": ["a"], "docs": []}', "give one for each"),
        ('{"text": "a", "nbest": -1}', "nbest: "),
    ],
    ids=range(10),
)
def test_bad_json_gets_a_reason(client, body, message):
    status, reply = client.send("/translate", body)
    assert status == 400 and message in reply.decode()


@pytest.mark.parametrize("start", [["serve", "{}", "--port", 0], ["-f", "{}", "--server", "--server-port", 0]])
def test_each_request_gets_its_genre_and_is_rescored(semantic_system, start):
    with as_command(*(str(word).format(semantic_system) for word in start), "--context-lm") as (_, client):
        for line, first in ("banco hoy dinero deuda", "bank"), ("banco hoy flor rama", "bench"):
            for more in {}, {"word-align": "true"}, {"cube-pruning-pop-limit": 300}:
                reply = client.call({"text": line, "nbest": 2, "add-score-breakdown": True, **more})
                assert reply["text"].startswith(first) and "ContextLM0=" in reply["nbest"][0]["fvals"]


def test_a_server_outlasts_its_folder(semantic_system, tmp_path):
    with on_thread(system_service(shutil.copytree(semantic_system, tmp_path / "own"), path="route")) as client:
        shutil.rmtree(tmp_path / "own")
        assert [client.call({"text": f"banco hoy {word}"})["text"][:4] for word in ("deuda", "flor")] == [
            "bank",
            "benc",
        ]


def test_a_bare_ini_takes_and_gives_tokens():
    with as_command("serve", TOY, "--port", 0) as (_, client):
        assert client.call({"text": "d' la casa | <b>"}) == {"text": '"of" the house | <b> '}
        assert client.json(text="la casa")[1]["text"] == "the house"


def test_a_real_moses_can_decode(moses_bin):
    with on_thread(system_service(TOY, moses=str(moses_bin / "moses"))) as client:
        assert client.call({"text": "mi casa verde", "align": "true"})["text"] == "mi |0-0| green house |1-2| "
        with pytest.raises(xmlrpc.client.Fault, match="a real Moses keeps"):
            client.call({"text": "la", "stack": 5})
