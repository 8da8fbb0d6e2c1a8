"""Random graphs with awkward names, through the writers of networkx, igraph and pandas.

sfimport must give the same graph or refuse, and the formats that name themselves it must read.
usage: writers.py FIRST_SEED COUNT
"""
import csv
import io
import itertools
import json
import random
import subprocess
import sys
import warnings
from collections import Counter

import igraph
import networkx as nx
import pandas as pd

warnings.simplefilter("ignore")
WORDS = "ann bob cy dee eve fay gus hal ivy jo kit lou max ned oli pam".split()
POOLS = {
    "numbers": [str(n) for n in range(16)],
    "far numbers": [str(10**18 + 7 * n) for n in range(16)],
    "words": WORDS,
    "headings": "source target from to node1 node2 u v id time weight op a b c p".split(),
    "spaces": [f"{a.title()} {b.title()}" for a, b in zip(WORDS, WORDS[5:] + WORDS[:5])],
    "some spaces": WORDS[:10] + [f"New {word}" for word in WORDS[10:]],
    "marks": ["a,b", "c;d", "e|f", 'g"h', "i'j", "AT&T", "<k>", "&#65;", "l\\m", "Zoë", "東京", "007", "1e3x", "n:o", "[p]", "q=r"],
    "hashtags": WORDS[:10] + [f"#{word}" for word in WORDS[10:]],
}


def frame_writers(graph):
    edges = list(graph.edges)
    weights = [0.5 + i for i in range(len(edges))]
    for separator, index, heads, is_weighted, quoting in itertools.product(
        ",;\t |", (False, True), (None, False, ("source", "target"), ("exporter", "importer")), (False, True),
        (csv.QUOTE_MINIMAL, csv.QUOTE_NONNUMERIC),
    ):
        if index and not heads:
            continue  # nothing tells such row numbers from nodes that are numbers
        def write(path, separator=separator, index=index, heads=heads, is_weighted=is_weighted, quoting=quoting):
            frame = pd.DataFrame(edges, columns=heads or None)
            if is_weighted:
                frame["weight" if heads else 2] = weights
            frame.to_csv(path, sep=separator, index=index, header=heads is not False, quoting=quoting)
        if heads is not None or not all(name.isdigit() for name in graph):  # nor the header 0,1 from an edge
            yield f"pandas {separator!r} {index} {heads} {is_weighted} {quoting}", ".csv", write


def writers(graph, pool):
    """Yields a description, an extension, a function, and whether a refusal is a fault."""
    other = igraph.Graph.TupleList(graph.edges)
    is_plain = "spaces" not in pool and pool != "hashtags"
    yield "nx graphml", ".graphml", lambda path: nx.write_graphml(graph, path), True
    yield "nx gexf", ".gexf", lambda path: nx.write_gexf(graph, path), True
    yield "nx gml", ".gml", lambda path: nx.write_gml(graph, path), True
    if "&#65;" not in graph:  # which networkx writes as it is, and Pajek takes for an A
        yield "nx pajek", ".net", lambda path: nx.write_pajek(graph, path), True
    yield "nx json", ".json", lambda path: open(path, "w").write(json.dumps(nx.node_link_data(graph))), True
    yield "igraph graphml", ".graphml", other.write_graphml, True
    yield "igraph gml", ".gml", other.write_gml, True
    if is_plain:  # these writers cannot quote
        yield "nx adjlist", ".adjlist", lambda path: nx.write_adjlist(graph, path), True
        yield "igraph lgl", ".lgl", lambda path: other.write_lgl(path, weights=None), True
        yield "igraph ncol", ".ncol", lambda path: other.write_ncol(path, weights=None), False
    for data, delimiter in itertools.product((False, True), " \t"):
        yield (f"nx edgelist {data} {delimiter!r}", ".edgelist",
               lambda path, data=data, delimiter=delimiter: nx.write_edgelist(graph, path, data=data, delimiter=delimiter), False)
    for separator in ",;\t":
        yield (f"pandas matrix {separator!r}", ".csv",
               lambda path, separator=separator: nx.to_pandas_adjacency(graph).to_csv(path, sep=separator), True)
    for description, extension, write in random.sample(list(frame_writers(graph)), 16):
        yield description, extension, write, False


def imported_edges(path):
    result = subprocess.run(["sfimport", "-q", "--text", path], capture_output=True, text=True, check=False)
    assert result.returncode in (0, 1), result.stderr
    rows = csv.reader(io.StringIO(result.stdout), delimiter="\t")
    return result.stderr or {frozenset(row[2:4]) for row in rows if row[1:2] == ["+"]}


outcomes = Counter()
for seed in range(int(sys.argv[1]), int(sys.argv[1]) + int(sys.argv[2])):
    random.seed(seed)
    pool = list(POOLS)[seed % len(POOLS)]
    names = random.sample(POOLS[pool], random.randint(6, 16))
    pairs = list(itertools.combinations(names, 2))
    graph = nx.Graph(random.sample(pairs, random.randint(len(names), min(len(pairs), 3 * len(names)))))
    for description, extension, write, must_read in writers(graph, pool):
        write("net" + extension)
        got = imported_edges("net" + extension)
        is_refused = isinstance(got, str)
        is_wrong = must_read if is_refused else got != {frozenset(edge) for edge in graph.edges}
        outcomes["wrong" if is_wrong else "refused" if is_refused else "read"] += 1
        if is_wrong:
            print(f"seed {seed}, {pool}, {description}: {got if is_refused else open('net' + extension).read(90)!r}")
print(dict(outcomes))
assert outcomes["wrong"] == 0 and outcomes["read"] > 4 * outcomes["refused"]
