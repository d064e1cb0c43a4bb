"""A classifier with one hidden layer, trained by scikit-learn and kept as arrays."""

import warnings
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

HIDDEN = 48
BATCH = 512
EPOCHS = 8
LEAST_STEPS = 600
PRIOR = 10.0  # the precision of the Gaussian prior on weights, which so counts for more on less data


class Network(NamedTuple):
    hidden: NDArray[np.float32]  # a row for each feature, and last one of biases
    output: NDArray[np.float32]  # a weight for each hidden unit, and last the bias

    def probabilities(self, features: NDArray[np.float32]) -> NDArray[np.float32]:
        units = np.maximum(features @ self.hidden[:-1] + self.hidden[-1], 0)
        return np.asarray(expit(units @ self.output[:-1] + self.output[-1]))


def fit_network(features: NDArray[np.float32], labels: NDArray[np.bool_], seed: int) -> Network:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier
    from sklearn.preprocessing import StandardScaler

    features = np.vstack([features, np.zeros((2, features.shape[1]), np.float32)])  # so that both classes occur
    labels = np.append(labels, [False, True])
    scaler, batch = StandardScaler().fit(features), min(BATCH, len(labels))
    epochs = max(EPOCHS, LEAST_STEPS * batch // len(labels))
    model = MLPClassifier(
        (HIDDEN,),
        alpha=PRIOR * batch / len(labels),
        batch_size=batch,
        learning_rate_init=0.003,
        max_iter=epochs,
        n_iter_no_change=epochs,
        random_state=seed,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(scaler.transform(features), labels)
    if model.n_iter_ < epochs:  # scikit-learn swallows an interrupt
        raise KeyboardInterrupt
    weights = model.coefs_[0] / scaler.scale_[:, None]
    hidden = np.vstack([weights, model.intercepts_[0] - scaler.mean_ @ weights])
    return Network(hidden.astype(np.float32), np.append(model.coefs_[1], model.intercepts_[1]).astype(np.float32))
