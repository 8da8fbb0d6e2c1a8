"""usage: literal_fits.py VALUES. Clauset, Shalizi and Newman's method, with every sum written out.

Prints kmin, gamma and the KS distance, and then the ratio against each rival.
"""

import math
import sys

import numpy as np

values = np.loadtxt(sys.argv[1])
TOP = 20000  # sums end here, with an integral for the rest


def best_of(function, *ranges):
    """The greatest value on a grid that closes in on it."""
    centre = [(low + high) / 2 for low, high in ranges]
    for narrowing in 0.75 ** np.arange(40):
        axes = [np.clip(at + (high - low) * narrowing * np.linspace(-0.5, 0.5, 5), low, high)
                for at, (low, high) in zip(centre, ranges)]
        points = np.array(np.meshgrid(*axes)).reshape(len(ranges), -1).T
        centre = max(points, key=lambda point: np.nan_to_num(function(*point), nan=-np.inf))
    return centre


def power(k, kmin, gamma, shift=0, rate=0):
    weights = (np.arange(kmin, TOP) + shift) ** -gamma * np.exp(-rate * np.arange(kmin, TOP))
    rest = 0 if rate else (TOP - 0.5 + shift) ** (1 - gamma) / (gamma - 1)
    return weights[(k - kmin).astype(int)] / (weights.sum() + rest)


def plain_fit(kmin):
    tail = values[values >= kmin]
    gamma, = best_of(lambda g: np.log(power(tail, kmin, g)).sum(), (1.1, 12))
    every = np.arange(kmin, tail.max() + 2)
    seen = np.array([(tail <= k).mean() for k in every])
    return np.abs(seen - power(every, kmin, gamma).cumsum()).max(), kmin, gamma


ks, kmin, gamma = min(plain_fit(k) for k in np.unique(values)[:15])
print(kmin, gamma, ks)
k, counts = np.unique(values[values >= kmin], return_counts=True)


def binned(survival):
    return (survival(k) - survival(k + 1)) / survival(kmin)


def lognormal(slope, sigma):
    mu = math.log(kmin) - slope * sigma ** 2
    return binned(np.vectorize(lambda x: math.erfc((math.log(x - 0.5) - mu) / sigma / math.sqrt(2))))


np.seterr(all="ignore")
for is_nested, law, *ranges in [
    (False, lognormal, (0.5, 2.5), (1, 4)),
    (False, lambda rate: binned(lambda x: np.exp(-rate * x)), (0.001, 2)),
    (False, lambda slope, beta: binned(lambda x: np.exp(-slope / beta * (x / kmin) ** beta)), (0.1, 4), (0.1, 2)),
    (True, lambda g, rate: power(k, kmin, g, rate=rate), (0, 5), (1e-3, 0.1)),
    (True, lambda g, shift: power(k, kmin, g, shift), (1.5, 8), (-3, 20)),
]:
    gains = np.repeat(np.log(power(k, kmin, gamma) / law(*best_of(lambda *at: counts @ np.log(law(*at)), *ranges))), counts)
    print(gains.sum() if is_nested else gains.sum() / gains.std() / math.sqrt(len(gains)))
