"""Turn the ini format used before 2013 into feature and weight lines, as Moses does on reading it."""

import math
from collections import Counter

from moses_wrappers.flags import OLD_FORMAT
from moses_wrappers.search_options import asks_for_chart
from moses_wrappers.settings import Settings, Value

TABLE_TYPES = {
    "0": "PhraseDictionaryMemory",
    "1": "PhraseDictionaryBinary",
    "2": "PhraseDictionaryOnDisk",
    "6": "PhraseDictionaryMemory",
    "12": "PhraseDictionaryCompact",
}
LM_TYPES = {"0": "SRILM", "1": "IRSTLM", "8": "KENLM", "9": "KENLM"}


def modernise(settings: Settings) -> None:
    """Replace the sections of the old format, if it is the one in use."""
    old = [name for name in OLD_FORMAT if name in settings.sections]
    if old and ("feature" in settings.sections or "weight" in settings.sections):
        header = settings.headers[old[0]]
        raise header.error(f"{header.text} belongs to the old ini format, which cannot be mixed with [feature]")
    if old:
        _Conversion(settings, settings.headers[old[0]]).run()
    for name in old:
        del settings.sections[name], settings.headers[name]


class _Conversion:
    def __init__(self, settings: Settings, header: Value) -> None:
        self.settings = settings
        self.header = header
        self.counts: Counter[str] = Counter()
        self.unused = {name: list(settings.lines(name)) for name in OLD_FORMAT if name.startswith("weight-")}
        self.chart = asks_for_chart(settings)
        self.scale = 1 / math.log(10) if self.chart else 1.0  # the old chart decoder worked in log10

    def run(self) -> None:
        """The order is that of Moses, and decides the order of n-best lists."""
        self.language_models()
        if self.unused["weight-d"] and not self.chart:
            self.add(self.header, "Distortion", "", self.take("weight-d", 1, self.header))
            self.reordering_tables()
        if self.unused["weight-p"]:
            self.add(self.header, "PhrasePenalty", "", self.take("weight-p", 1, self.header))
        self.add(self.header, "WordPenalty", "", [line.real() * self.scale for line in self.unused["weight-w"][:1]])
        self.add(self.header, "UnknownWordPenalty", "", [line.real() for line in self.unused["weight-u"][:1]])
        self.phrase_tables()

    def take(self, section: str, count: int, user: Value) -> list[float]:
        unused = self.unused[section]
        if len(unused) < count:
            raise user.error(f"this line needs {count} weights, but [{section}] has {len(unused)} left")
        return [unused.pop(0).real() for _ in range(count)]

    def add(self, line: Value, kind: str, keys: str, weights: list[float]) -> None:
        self.settings.add(self.header, "feature", line.with_text(f"{kind} {keys}".strip()))
        if weights:
            numbers = " ".join(map(repr, weights))
            self.settings.add(self.header, "weight", line.with_text(f"{kind}{self.counts[kind]}= {numbers}"))
        self.counts[kind] += 1

    def language_models(self) -> None:
        oov_features = self.settings.lines("lmodel-oov-feature")
        for index, line in enumerate(self.settings.lines("lmodel-file")):
            kind, factor, order, path = line.fields("TYPE FACTOR ORDER PATH")
            oov = index < len(oov_features) and oov_features[index].boolean()
            keys = f"factor={factor.text} order={order.text} path={path.text}" + " oov-feature=1" * oov
            weights = [weight * self.scale for weight in self.take("weight-l", 1 + oov, line)]
            self.add(line, LM_TYPES[kind.choice(LM_TYPES)], keys, weights)

    def reordering_tables(self) -> None:
        for line in self.settings.lines("distortion-file"):
            factors, kind, size, path = line.fields("FACTORS TYPE COUNT PATH")
            source, _, target = factors.text.partition("-")
            keys = f"type={kind.text} input-factor={source}" + f" output-factor={target}" * bool(target)
            keys += f" num-features={size.text} path={path.text}"
            self.add(line, "LexicalReordering", keys, self.take("weight-d", size.integer(1), line))

    def phrase_tables(self) -> None:
        tables, limits = self.settings.lines("ttable-file"), self.settings.lines("ttable-limit")
        if len(limits) == 1:
            limits = limits * len(tables)
        if len(limits) < len(tables):
            raise tables[len(limits)].error("this table has no line in [ttable-limit]; 20 is usual")
        for line, limit in zip(tables, limits, strict=False):
            kind, source, target, size, path = line.fields("TYPE INPUT-FACTORS OUTPUT-FACTORS COUNT PATH")
            if kind.text not in TABLE_TYPES:
                raise line.unsupported(f"phrase tables of type {kind.text}")
            keys = f"input-factor={source.text} output-factor={target.text} num-features={size.text}"
            keys += f" table-limit={limit.integer()} path={path.text}"
            self.add(line, TABLE_TYPES[kind.text], keys, self.take("weight-t", size.integer(1), line))
