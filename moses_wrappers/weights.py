"""Feature weights as Moses reads and shows them."""

import math
from collections.abc import Mapping, Sequence

from moses_wrappers.errors import UserError
from moses_wrappers.feature_lines import locate
from moses_wrappers.model import Feature, Weights
from moses_wrappers.settings import Settings, Value, read_text


def stated_weights(settings: Settings) -> dict[str, list[Value]]:
    """The weights written for each name: -weight-add, then [weight], then -weight-overwrite."""
    stated: dict[str, list[Value]] = {}
    for line in settings.lines("weight-add") + settings.lines("weight"):
        words = line.split()
        if len(words) < 2 or not words[0].text.endswith("="):
            raise line.error(f"expected 'Name= weight ...', with the = touching the name, found '{line.text}'")
        stated[words[0].text[:-1]] = words[1:]
    if lines := settings.lines("weight-overwrite"):
        if len(lines) > 1:
            raise lines[1].error("expected one quoted argument, such as 'LM0= 0.5 WordPenalty0= -1'")
        _overwrite(stated, lines[0])
    return stated


def _overwrite(stated: dict[str, list[Value]], line: Value) -> None:
    name, old = None, list[Value]()
    for word in line.split():
        if word.text.endswith("="):
            name = word.text[:-1]
            old, stated[name] = stated.get(name, []), []
        elif name is None:
            raise line.error(f"expected 'Name=' before the weight '{word.text}'")
        elif word.text != "x":
            stated[name].append(word)
        elif len(stated[name]) < len(old):
            stated[name].append(old[len(stated[name])])
        else:
            raise line.error(f"x keeps a weight of {name}, but the ini has none at that place")
    for name, weights in stated.items():
        if not weights:
            raise line.error(f"no weight follows {name}=")


def read_weights(settings: Settings, features: Sequence[Feature]) -> Weights:
    """A weight for every value. As in Moses, a feature without a line gets ones."""
    _refuse_weight_file(settings)
    weights = {feature.name: (1.0,) * feature.size for feature in features}
    for name, values in stated_weights(settings).items():
        if name not in weights:
            if name.partition("_")[0] in weights:
                raise values[0].unsupported(f"sparse features ({name})")
            raise values[0].error(_no_such_feature(name, weights))
        if len(values) != len(weights[name]):
            raise values[0].error(f"{name} needs {len(weights[name])} weights, but has {len(values)}")
        weights[name] = tuple(value.real() for value in values)
    return weights


def _no_such_feature(name: str, weights: Weights) -> str:
    return f"a weight is given for {name}, but the features are {', '.join(weights)}"


def _refuse_weight_file(settings: Settings) -> None:
    for line in settings.lines("weight-file"):
        path = locate(line.text, settings.ini)
        if any(row.strip() and not row.startswith("#") for row in read_text(path).split("\n")):
            raise line.unsupported(f"sparse features (the weights in {line.text})")


def weight_lines(weights: Weights) -> list[str]:
    """Lines for a [weight] section, from which the same numbers are read back."""
    return [" ".join([f"{name}=", *(repr(float(weight)) for weight in values)]) for name, values in weights.items()]


def show_weights(features: Sequence[Feature], weights: Weights) -> str:
    """What -show-weights prints."""
    lines = []
    for feature in features:
        pairs = zip(weights[feature.name], feature.tuneable, strict=True)
        values = " ".join(f"{weight:.6f}" if tuneable else "UNTUNEABLECOMPONENT" for weight, tuneable in pairs)
        lines.append(f"{feature.name}= {values}\n" if any(feature.tuneable) else f"{feature.name} UNTUNEABLE\n")
    return "".join(lines)


def read_shown_weights(text: str, stated: Mapping[str, list[Value]], origin: str) -> tuple[list[Feature], Weights]:
    """The features in the output of -show-weights. The ini's own numbers are preferred, since these are rounded."""
    features, weights = [], {}
    for line in text.splitlines():
        label, *shown = Value(line.strip() or "-", origin).split()
        if shown and (label.text.endswith("=") or shown[0].text == "UNTUNEABLE"):
            name = label.text.removesuffix("=")
            tuneable = tuple(not value.text.startswith("UNTUNEABLE") for value in shown)
            values = stated.get(name) or [
                v if flag else v.with_text("1") for v, flag in zip(shown, tuneable, strict=True)
            ]
            weights[name] = tuple(value.real() for value in values)
            features.append(Feature(name=name, tuneable=tuneable if any(tuneable) else (False,) * len(values)))
    if not features:
        raise UserError("printed no weights for -show-weights; is it a Moses decoder?", origin)
    return features, weights


def updated_weights(old: Weights, new: Weights) -> Weights:
    """The old weights with some replaced, after checking the names, counts and numbers."""
    for name, values in new.items():
        if name not in old:
            raise UserError(_no_such_feature(name, old))
        if len(values) != len(old[name]) or not all(map(math.isfinite, values)):
            raise UserError(f"{name} needs {len(old[name])} finite weights, not {list(values)}")
    return {name: tuple(map(float, new.get(name, values))) for name, values in old.items()}
