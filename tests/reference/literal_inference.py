"""usage: literal_inference.py LOG COMPARE [directed|rewired]. Checks sfinfer --compare against the definitions.

Every sum is taken afresh at every step, and every order of a new node's links is tried.
"""

import collections
import functools
import itertools
import math
import sys

directed = sys.argv[3:] == ["directed"]
rewired = sys.argv[3:] == ["rewired"]
steps = collections.defaultdict(list)
for line in open(sys.argv[1]):
    if not line.startswith("#"):
        time, kind, u, v = line.split()
        steps[time].append((kind, u, v))

moments = []  # the graph as each step begins, and what the step did
out, near = {}, {}
for events in steps.values():
    if near:
        moments.append(({u: set(vs) for u, vs in out.items()}, {u: set(vs) for u, vs in near.items()}, events))
    for kind, u, v in events:
        if kind == "n":
            out[u], near[u] = set(), set()
        else:
            change = set.add if kind == "+" else set.discard
            change(out[u], v), change(near[u], v), change(near[v], u)
            if kind == "-":
                out[v].discard(u)


def chance_of_targets(targets, w, near, triad):
    total = sum(w.values())

    @functools.cache
    def rest(taken, anchor):
        left = near[anchor] - taken if anchor else ()
        q = triad if left else 0
        free = total - sum(w[u] for u in taken)
        return sum((1 - q) * w[u] / free * rest(taken | {u}, u) + (q / len(left) * rest(taken | {u}, anchor) if u in left else 0)
                   for u in targets - taken) if targets - taken else 1

    return rest(frozenset(), None) / math.factorial(len(targets))


def attachment(weight, triad=0):
    loglik = 0
    for out, near, events in moments:
        degree = collections.Counter(v for vs in (out if directed else near).values() for v in vs)
        w = {u: weight(degree[u]) for u in near}
        loglik += math.log(chance_of_targets({v for kind, u, v in events if kind == "+" and u not in near}, w, near, triad))
        pairs = [(u, v, {u, v} & set(previous[1:]) if previous[0] == "-" else set())
                 for previous, (kind, u, v) in zip([("n",), *events], events) if kind == "+" and u in near and v in near]
        free = len(near) * (len(near) - 1) // (1 if directed else 2) - sum(map(len, out.values()))
        for u, v, kept in pairs if 25 * (len(pairs) - 1) < free else []:
            if directed:
                loglik += math.log(w[v] / sum(w[x] for x in near if x != u and x not in out[u]))
            elif kept:
                source, target = (u, v) if u in kept else (v, u)
                loglik += math.log(w[target] / sum(w[x] for x in near if x != source and x not in near[source]))
            else:
                total = sum(w.values())
                loglik += math.log(2 * w[u] * w[v] / sum(w[x] * (total - w[x] - sum(w[y] for y in near[x])) for x in near))
    return loglik


def deletion(weight):
    loglik = 0
    for out, near, events in moments:
        for kind, u, v in events:
            if kind == "-" and v in near[u]:
                loglik += math.log(weight(len(near[u]), len(near[v])) / sum(weight(len(near[x]), len(near[y])) for x in out for y in out[x]))
    return loglik


def peak(function, low, high):
    """By parabolas through ever closer points."""
    x, reach = (low + high) / 2, (high - low) / 4
    for _ in range(3):
        left, middle, right = function(x - reach), function(x), function(x + reach)
        x = min(max(x + reach * (right - left) / (2 * (2 * middle - left - right)), low), high)
        reach /= 2.5
    return x, function(x)


def linear(p):
    return lambda k: (1 - p) * k + p


ours = {row[4]: float(row[5]) for row in (line.split("\t") for line in list(open(sys.argv[2]))[1:])}
p, by_p = peak(lambda p: attachment(linear(p)), 0.3, 0.95)
literal = {"uniform": attachment(lambda k: 1), "shi-zhu-liu": by_p}
if rewired:
    literal["barabasi-albert"] = attachment(lambda k: max(k, 1e-9))
elif not directed:
    triad, _ = peak(lambda q: attachment(linear(p), q), 0.1, 0.7)
    literal |= {"barabasi-albert": attachment(lambda k: k), "nonlinear": peak(lambda alpha: attachment(lambda k: k ** alpha), 0.2, 1.4)[1],
                "triad": peak(lambda p: attachment(linear(p), triad), 0.3, 0.95)[1],
                "paper": deletion(lambda k, l: 1 / k + 1 / l), "inverse": deletion(lambda k, l: 1 / (k * l)), "random": deletion(lambda k, l: 1)}
for rule, value in literal.items():
    print(rule, ours[rule], value)
sys.exit(any(abs(ours[rule] - value) > (1 if rule == "triad" else 0.3) for rule, value in literal.items()))
