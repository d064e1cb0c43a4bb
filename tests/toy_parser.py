"""A real stanza tagger and parser, trained in seconds on three model-written sentences. Import the fixture."""

import importlib

import pytest

# Each word is form/tag/head/relation.
TREES = [
    "voy/VERB/0/root al/ADP/3/case mar/NOUN/1/obl",
    "la/DET/2/det casa/NOUN/4/nsubj es/AUX/4/cop pequeña/ADJ/0/root ./PUNCT/4/punct",
    "el/DET/2/det gato/NOUN/6/nsubj y/CCONJ/5/cc el/DET/5/det perro/NOUN/2/conj comen/VERB/0/root ./PUNCT/6/punct",
]
OPTIONS = (
    "--lang es --shorthand es_toy --save_name toy.pt --no_pretrain --no_char --no_second_optim --optim adam --lr 0.02 "
    "--dropout 0 --word_dropout 0 --hidden_dim 16 --deep_biaff_hidden_dim 16 --num_layers 1 --word_cutoff 1 "
    "--max_steps 60 --eval_interval 30 --seed 1"
)


def conllu(*trees):
    """CoNLL-U for trees in the notation above. A multiword token is written first-last/form, before its words."""
    lines = []
    for tree in trees:
        position = 0
        for word in tree.split():
            if word.count("/") == 1:
                lines.append("\t".join([*word.split("/"), *"________"]))
            else:
                form, tag, head, relation = word.split("/")
                position += 1
                lines.append("\t".join([str(position), form, form, tag, tag, "_", head, relation, "_", "_"]))
        lines.append("")
    return "".join(f"{line}\n" for line in lines)


@pytest.fixture(scope="session")
def parser_folder(tmp_path_factory):
    """A folder for `load_parser(folder, "es")`. It is trained once, however many test files import this."""
    pytest.importorskip("stanza")
    folder = tmp_path_factory.getbasetemp() / "toy parser"
    if not folder.exists():
        folder.mkdir()
        treebank = folder / "toy.conllu"
        treebank.write_text(conllu(*TREES * 3), "utf-8")
        for program, processor in (("tagger", "pos"), ("parser", "depparse")):
            files = ["--train_file", treebank, "--eval_file", treebank, "--save_dir", folder / "es" / processor]
            importlib.import_module(f"stanza.models.{program}").main([*map(str, files), *OPTIONS.split()])
        for checkpoint in folder.glob("es/*/*checkpoint*"):
            checkpoint.unlink()
    return folder
