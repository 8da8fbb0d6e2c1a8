"""Compares the tables that models.bats wrote with what other methods give for P(K >= k)."""

import random

import igraph
import numpy
import pandas


def check(table, expected, samples):
    rows = pandas.read_csv(table, sep="\t")
    for k, seen in zip(rows.k, rows.ccdf):
        share = expected(k)
        assert abs(seen - share) <= 5 * (2 * max(share, seen) / samples) ** 0.5, (table, k, seen, share)


def sampled(degrees):
    degrees = numpy.array(degrees)
    return lambda k: (degrees >= k).mean()


# Krapivsky, Redner and Leyvraz: P(K > k) is the product of 1 / (1 + mu / j^alpha), and sums to 1.
def tails(mu):
    return numpy.cumprod(1 / (1 + mu / numpy.arange(1, 5000) ** 0.5))


low, high = 1.0, 2.0
for _ in range(50):
    low, high = ((low + high) / 2, high) if tails((low + high) / 2).sum() > 1 else (low, (low + high) / 2)
check("tree", lambda k: tails(low)[k - 2] if k > 1 else 1, 3e5)

random.seed(1)
check("dense", sampled(igraph.Graph.Barabasi(50000, 5, outpref=True, power=0.8, zero_appeal=1e-9).degree()), 5e4)

generator = numpy.random.default_rng(1)
degrees = numpy.ones((200, 600))
for node in range(2, 600):
    weights = (degrees[:, :node] * (node - numpy.arange(node)) ** -0.5).cumsum(axis=1)
    degrees[numpy.arange(200), (weights < generator.random((200, 1)) * weights[:, -1:]).sum(axis=1)] += 1
check("aged", sampled(degrees.ravel()), degrees.size)
