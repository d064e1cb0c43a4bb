"""Standardising the features, and the linear discriminant projection."""

from collections.abc import Sequence

import numpy as np

from semdecode.speech.learners.ranker import Floats, Space

LEAST_CLASSES = 11
SHRINKAGE = 0.1


def fit_space(lists: Sequence[Floats], labels: Sequence[Floats], dimensions: int | None) -> Space:
    from sklearn.preprocessing import StandardScaler

    rows = np.vstack(lists)
    scaler = StandardScaler().fit(rows)
    space = Space(scaler.mean_, scaler.scale_, np.eye(rows.shape[1])[:, np.ptp(rows, axis=0) > 0])
    if dimensions is None:
        return space
    points = np.vstack([_centred(space.points(each)) for each in lists])
    gains = np.concatenate([_centred(each) for each in labels])
    varied = np.concatenate([np.full(len(each), np.ptp(each) > 0) for each in labels])
    directions = _discriminants(points[varied], gains[varied], dimensions)
    spread = (space.points(rows) @ directions).std(axis=0)
    return space._replace(projection=space.projection @ directions / np.maximum(spread, 1e-9))


def _centred(values: Floats) -> Floats:
    return np.asarray(values - values.mean(axis=0))


def _discriminants(points: Floats, gains: Floats, dimensions: int) -> Floats:
    """Fisher's best directions within lists. The paper names no classes; ours are equally full bins of the gains."""
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    bins = min(max(LEAST_CLASSES, dimensions + 1), len(gains) // 2)
    classes = gains.argsort(kind="stable").argsort() * bins // max(len(gains), 1)
    if bins < 2 or not any(np.ptp(points[classes == each], axis=0).any() for each in range(bins)):
        return np.eye(points.shape[1])[:, :dimensions]  # there is no scatter to measure
    analysis = LinearDiscriminantAnalysis(solver="eigen", shrinkage=SHRINKAGE).fit(points, classes)
    return np.asarray(analysis.scalings_[:, : min(dimensions, bins - 1)])
