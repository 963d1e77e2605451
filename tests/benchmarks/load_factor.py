"""On simulated bookings: the MLP beside scikit-learn's, the five-seed study, and a night.

python -m tests.benchmarks.load_factor [networks] [study] [exports]
"""

import os
import sys
import time
import warnings
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from offblock.base.home import Home
from offblock.simulators import airline as simulator
from offblock.warehouse import dbt
from offblock_ml.metrics import log_losses
from offblock_ml.mlp import Mlp
from tests.benchmarks.costs import OFFBLOCK, measure

EPOCHS, BATCH, L2 = 30, 128, 1e-3


def networks(_):
    """Both get float32 rows, one thread, and the same layers, batch, epochs, step and penalty."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(20_000, 43)).astype("f4")
    y = 2 * X[:, 0] + X[:, 1] * X[:, 2] - 1 + rng.logistic(size=len(X)) > 0
    makers = {
        "ours": lambda seed: Mlp(
            l2=L2, batch_size=BATCH, max_epochs=EPOCHS, patience=None, seed=seed
        ),
        "scikit-learn": lambda seed: MLPClassifier(
            (32, 16),
            alpha=L2 * BATCH,
            batch_size=BATCH,
            max_iter=EPOCHS,
            n_iter_no_change=EPOCHS,
            random_state=seed,
        ),
    }
    seconds = {}
    for name, make in makers.items():
        with threadpool_limits(1), warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            start = time.process_time()
            fitted = [make(seed).fit(X[:10_000], y[:10_000]) for seed in range(5)]
            seconds[name] = (time.process_time() - start) / len(fitted)
        chances = np.array([model.predict_proba(X[10_000:])[:, 1] for model in fitted])
        loss = log_losses(y[10_000:], chances).mean()
        print(f"{name}: {seconds[name]:.3f} s of CPU a fit, held-out log loss {loss:.4f}")
    print(f"MLP: {seconds['scikit-learn'] / seconds['ours']:.1f} times as fast")


def study(folder):
    home = Home(folder)
    simulator.simulate().load_into(home)
    dbt.own(home)
    os.environ["OFFBLOCK_HOME"] = str(folder)
    cost = measure(
        OFFBLOCK, "backtest", "load-factor", "--from", "2024-01-01", "--to", "2024-12-31"
    )
    print(f"{cost.out}\nStudy: {cost}")


def exports(folder):
    """The same night, with one new full export, after 2 of them and after 60."""
    airline, last, seconds = simulator.simulate(), date(2024, 12, 1), {}
    for count in 2, 60:
        home = Home(folder / str(count))
        home.root.mkdir()
        home.settings_file.write_text('[load_factor]\nexport_folder = "exports"\n')
        os.environ["OFFBLOCK_HOME"] = str(home.root)
        for back in reversed(range(count)):
            day = last - timedelta(back)
            airline.exported_on(day).save(home.root / "exports" / f"{day}.sqlite")
            if back < 2:
                cost = measure(OFFBLOCK, "run", "--as-of", f"{day}T03:00Z")
        sizes = {
            part.name: sum(path.stat().st_size for path in part.rglob("*")) // 10**6
            for part in (home.records, home.warehouse)
        }
        seconds[count] = cost.cpu_seconds
        print(f"A night after {count} exports: {cost}; MB: {sizes}", flush=True)
    print(f"60 over 2: {seconds[60] / seconds[2]:.2f} times the CPU")


if __name__ == "__main__":
    for name in sys.argv[1:] or ("networks", "study", "exports"):
        with TemporaryDirectory() as scratch:
            globals()[name](Path(scratch))
