"""A model-written Moses model, small enough to work out by hand, and ways to run decoders on it."""

import shlex
import sys

TABLE = """\
la ||| the ||| 0.8 0.5 ||| 0-0
la ||| it ||| 0.2 0.5 ||| 0-0
casa ||| house ||| 0.7 1 ||| 0-0
casa ||| home ||| 0.3 1 ||| 0-0
casa verde ||| green house ||| 0.9 1 ||| 0-1 1-0
verde ||| green ||| 1 1 ||| 0-0
d&apos; ||| &quot;of&quot; ||| 1 1 ||| 0-0
"""

LM = """\
\\data\\
ngram 1=8
ngram 2=2

\\1-grams:
-2\t<unk>\t0
-99\t<s>\t0
-1\t</s>\t0
-1\tthe\t0
-1\tit\t0
-1\thouse\t0
-1\thome\t0
-1\tgreen\t0

\\2-grams:
-0.5\t<s> the
-0.5\tthe house

\\end\\
"""

INI = """\
# a toy
[input-factors]
0
[mapping]
0 T 0
[distortion-limit]
0

[feature]
UnknownWordPenalty
WordPenalty
PhraseDictionaryMemory name=TM num-features=2 path=table input-factor=0 output-factor=0
Distortion
KENLM name=LM factor=0 path=lm.arpa order=2

[weight]
UnknownWordPenalty0= 1
WordPenalty0= -0.5
TM= 1 0.25
Distortion0= 0.3
LM= 0.5
"""

COMMAND = [sys.executable, "-m", "semdecode"]
LATTICE_FLAGS = ["-feature-add", "InputFeature num-features=1 num-input-features=1 real-word-count=0"]


def write_model(folder, ini=INI):
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in (("table", TABLE), ("lm.arpa", LM), ("moses.ini", ini)):
        (folder / name).write_text(text, "utf-8")
    return folder / "moses.ini"


def write_program(path, script):
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


def our_command_as_moses(folder):
    return write_program(folder / "decoder", f'exec {shlex.join(COMMAND)} "$@"')
