"""An experiment on the toy corpus, with one test set in each format."""

from xml.sax.saxutils import escape

import tomli_w

from tests.toy_corpus import DEV, UNSEEN, write_corpus, write_pairs

MARKUP = 'El gato come <script>pan</script> & ]]> "agua".'
TEST = [UNSEEN, *DEV, (MARKUP, 'The cat eats <script>bread</script> & ]]> "water".')]
DOCS = {"a": TEST[:2], "b/c": TEST[2:]}


def segments(pairs, side):
    return "".join(f'<seg id="{number}">{escape(pair[side])}</seg>\n' for number, pair in enumerate(pairs, 1))


def sgml(tag, side, docs):
    body = "".join(f'<doc docid="{name}" sysid="ref">\n{segments(pairs, side)}</doc>\n' for name, pairs in docs.items())
    return f'<{tag} setid="toy" srclang="es">\n{body}</{tag}>\n'


def wmt_xml(docs):
    body = "".join(
        f'<doc id="{name}"><src lang="es"><p>{segments(pairs, 0)}</p></src>'
        f'<ref lang="en" translator="A"><p>{segments(pairs, 1)}</p></ref></doc>\n'
        for name, pairs in docs.items()
    )
    return f'<?xml version="1.0" encoding="utf-8"?>\n<dataset id="toy">\n{body}</dataset>\n'


def write_data(folder):
    write_corpus(folder)
    write_pairs(folder, "test", TEST)
    (folder / "src.sgm").write_text(sgml("srcset", 0, DOCS), "utf-8")
    (folder / "ref.sgm").write_text(sgml("refset", 1, dict(reversed(DOCS.items()))), "utf-8")
    (folder / "test.xml").write_text(wmt_xml(DOCS), "utf-8")
    (folder / "dev.xml").write_text(wmt_xml({"dev": DEV}), "utf-8")
    return folder


def write_experiment(folder, **changes):
    """A change to None removes the key."""
    keys = {
        "source_lang": "es",
        "target_lang": "en",
        "out": "out",
        "train": {"source": "train.es", "target": "train.en", "genres": "none", "context_lm": False},
        "dev": {"source": "dev.es", "references": ["dev.en"]},
        "score": {"metrics": ["bleu", "wer"]},
        "test": [{"name": "plain", "source": "test.es", "references": "test.en"}],
    }
    kept = {key: value for key, value in (keys | changes).items() if value is not None}
    (folder / "toy.toml").write_text(tomli_w.dumps(kept), "utf-8")
    return folder / "toy.toml"
