#!/usr/bin/env python3
"""Measure the speech reranker's learners against published figures and against scikit-learn's kernel SVR.

    scripts/benchmark_learners.py quality QE_WMT12
    scripts/benchmark_learners.py pairwise SYSTEM FISHER_CALLHOME --cache DIR

QE_WMT12 holds {train,test}.{features.tsv,score}. FISHER_CALLHOME holds the corpus's .plf.gz, .doc and .en files, and
SYSTEM was tuned on the first 1,611 lines of fisher_dev. The kernel SVR takes many minutes, so its choices are cached.
Times are CPU seconds; set OMP_NUM_THREADS=1.
"""

import argparse
import hashlib
import json
import time
from dataclasses import replace
from itertools import permutations, product
from pathlib import Path

import numpy as np
from fisher_lists import Arrays, K, Lists, load_lists
from scipy.sparse import csr_array
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVR

from semdecode.evaluation.bleu import corpus_bleu
from semdecode.evaluation.significance import paired_bootstrap
from semdecode.speech.learners import Ranker, Settings, cross_validate, fit, make_folds

LISTS = 818  # as in Ng et al. (2016)
SEEDS = 5
KERNEL_CACHE_MB = 1500


def quality(folder: Path) -> None:
    """Each sentence is a list of one. Settings have the least squared error over five contiguous blocks of train."""
    (rows, scores), (test_rows, test_scores) = (
        (list(np.loadtxt(folder / f"{name}.features.tsv")[:, None]), np.loadtxt(folder / f"{name}.score")[:, None])
        for name in ("train", "test")
    )
    folds = make_folds(len(rows), folds=5)
    grid = product((0.1, 0.3, 1.0, 3.0), (0.03, 0.1, 0.5), (0.1, 0.3, 0.6))
    settings = min(
        (Settings("single", c=c, gamma=gamma, epsilon=epsilon) for c, gamma, epsilon in grid),
        key=lambda trial: np.square(cross_validate(rows, list(scores), trial, folds) - scores).mean(),
    )
    errors = np.array(list(map(fit(rows, list(scores), settings).scores, test_rows))) - test_scores
    print(f"{settings}\nMAE {np.abs(errors).mean():.4f}, RMSE {np.sqrt(np.square(errors).mean()):.4f}")


def pairwise(system: Path, corpus: Path, cache: Path) -> None:
    train, test = (load_lists(system, corpus, name, cache) for name in ("fisher_dev", "fisher_dev2"))
    full = [at for at, each in enumerate(train.rows) if len(each) == K][:LISTS]
    rows, labels = [train.rows[at] for at in full], [train.labels[at] for at in full]
    ranker = fit(rows, labels, Settings("pairwise"))
    print(f"{len(rows)} lists, {ranker.settings}", flush=True)
    print(f"first hypothesis: BLEU {test.bleu([0] * len(test.rows)):.2f}", flush=True)
    key = hashlib.sha256(f"{ranker.settings.c} {ranker.settings.gamma}".encode() + np.vstack(rows).tobytes())
    if not (file := cache / f"kernel-svr-{key.hexdigest()[:12]}.json").exists():
        file.write_text(json.dumps(kernel_svr(rows, labels, ranker, test)))
    seconds, theirs = json.loads(file.read_text())
    print(f"kernel SVR: {seconds:.1f} s, BLEU {test.bleu(theirs):.2f}")
    for seed in range(SEEDS):
        start = time.process_time()
        ranker = fit(rows, labels, replace(ranker.settings, seed=seed))
        spent = time.process_time() - start
        ours = [int(ranker.scores(each).argmax()) for each in test.rows]
        _, _, low, high = paired_bootstrap(test.chosen_counts(theirs), test.chosen_counts(ours), corpus_bleu)
        result = f"BLEU {test.bleu(ours):.2f}, difference {100 * low:+.2f} to {100 * high:+.2f} (95%)"
        print(f"primal, seed {seed}: {spent:.2f} s ({seconds / spent:.0f}x), {result}")


def kernel_svr(rows: Arrays, labels: Arrays, ours: Ranker, test: Lists) -> tuple[float, list[int]]:
    """The time to train on the explicit pairs, and the choices. Points, kernel and epsilon are ours.

    So is the cost of a pair, doubled so that the linear loss has the slope of our squared one at an error of 1.
    """
    points, values = ours.space.points(np.vstack(rows)), np.concatenate(labels)
    pairs = np.array([pair for start in range(0, len(points), K) for pair in permutations(range(start, start + K), 2)])
    targets = values[pairs[:, 0]] - values[pairs[:, 1]]
    gamma, cost = ours.settings.gamma / (2 * points.shape[1]), 2 * ours.settings.c / (K - 1)
    svr = SVR(C=cost, gamma=gamma, epsilon=ours.settings.epsilon, cache_size=KERNEL_CACHE_MB)
    start = time.process_time()
    svr.fit(points[pairs].reshape(len(pairs), -1), targets / targets.std())
    seconds = time.process_time() - start
    duals = csr_array((svr.dual_coef_[0], pairs[svr.support_].T), (len(points), len(points)))
    choices = []
    for each in test.rows:  # svr.predict, by a far quicker way: the kernel of pairs is a product
        similar = rbf_kernel(ours.space.points(each), points, gamma=gamma)
        predicted = similar @ (duals @ similar.T)
        choices.append(int((predicted.sum(axis=1) - predicted.diagonal()).argmax()))
    return seconds, choices


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("quality").add_argument("folder", type=Path)
    command = commands.add_parser("pairwise")
    command.add_argument("system", type=Path)
    command.add_argument("corpus", type=Path)
    command.add_argument("--cache", type=Path, required=True)
    arguments = parser.parse_args()
    if arguments.command == "quality":
        quality(arguments.folder)
    else:
        pairwise(arguments.system, arguments.corpus, arguments.cache)


if __name__ == "__main__":
    main()
