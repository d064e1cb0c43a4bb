"""A genre's moses.ini: the path's own, with the genre's language model and tables."""

from pathlib import Path

from moses_wrappers.errors import UserError
from moses_wrappers.feature_lines import FeatureLine, read_feature_lines
from moses_wrappers.ini_writer import edited_ini, weight_sections
from moses_wrappers.old_format import modernise
from moses_wrappers.settings import read_settings
from moses_wrappers.weights import stated_weights
from semdecode.assembly.genres import lm_file
from semdecode.folder.parts import Part
from semdecode.genres.tables import COLUMNS

GENRE_LM = "GenreLM0"
LM_SHARE = 0.45  # of the weight of the general LM, which the genre's takes at the start of tuning
COLUMN_SHARES = (0.1, 0.1, 1.0, 0.3, 0.4)  # likewise for the added scores, as shares of the weight of p(e|f)

_LM_KINDS = ("KENLM", "SRILM", "IRSTLM")
_DIRECT = 2  # the column of p(e|f)


class GenreInis:
    """`tables` is absent for a Moses model that we took in, and in the paper's form, whose LM replaces the first."""

    def __init__(self, plain: Path, lms: Part, tables: Part | None, as_paper: bool) -> None:
        self._plain, self._lms, self._tables, self._as_paper = plain, lms, tables, as_paper

    def text(self, genre: int) -> str:
        """For use in any part, with the weights to start tuning from."""
        settings = read_settings(["-f", str(self._plain)])
        modernise(settings)
        features = read_feature_lines(settings)
        stated = {name: [value.real() for value in values] for name, values in stated_weights(settings).items()}
        lines = {feature.name: self._adapted(feature, genre, stated) for feature in features}
        first = next((feature for feature in features if feature.kind in _LM_KINDS), None)
        own = f"factor=0 path={self._lms.link(lm_file(genre))}"
        if not self._as_paper:
            lines[GENRE_LM] = f"KENLM name={GENRE_LM} {own}"
            general = stated.setdefault(first.name, [1.0]) if first else [0.0]
            stated[GENRE_LM], general[0] = [LM_SHARE * general[0]], (1 - LM_SHARE) * general[0]
        elif first:
            oov = [f"{key}={value.text}" for key, value in first.keys.items() if key == "oov-feature"]
            lines[first.name] = " ".join([f"KENLM name={first.name}", *oov, own])
        else:
            raise UserError("has no n-gram model for a genre's to replace; use --genres none", self._plain)
        sections = weight_sections(settings, stated)
        merged = {name: list[str]() for name in ("feature-add", "feature-overwrite", "feature-name-overwrite")}
        return edited_ini(self._plain, sections | merged | {"feature": list(lines.values())}, str)

    def _adapted(self, feature: FeatureLine, genre: int, weights: dict[str, list[float]]) -> str:
        keys = {key: value.text for key, value in feature.keys.items()}
        own = f"{genre}/{Path(keys.get('path', '-')).name}"
        if self._tables and (self._tables.folder / own).is_dir():
            keys["path"] = self._tables.link(own)
            if feature.kind != "LexicalReordering":
                keys["num-features"] = str(int(keys["num-features"]) + COLUMNS)
                weights[feature.name] += [share * weights[feature.name][_DIRECT] for share in COLUMN_SHARES]
        return " ".join([feature.kind, f"name={feature.name}", *(f"{key}={value}" for key, value in keys.items())])
