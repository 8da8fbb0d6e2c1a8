"""Directed runs against networkx, and the directed model against its exact odds."""
import functools
import io
import itertools
import json
import math
import random
import subprocess
import sys
from collections import Counter

import networkx as nx
import numpy as np
import pandas as pd



def run(command):
    return subprocess.run(["bash", "-o", "pipefail", "-c", command], check=True, capture_output=True, text=True).stdout


def table(command):
    return pd.read_csv(io.StringIO(run(command)), sep="\t", dtype={"node": str})


def close(got, expected):
    assert np.allclose(got, expected, equal_nan=True), (got, expected)


def random_history(seed, steps):
    """Writes a log with deletions, mutual pairs and nodes that leave, and returns each state."""
    random.seed(seed)
    graph, states = nx.DiGraph(), {}
    with open("events", "w") as log:
        for time in range(steps):
            u, v = (f"n{number}" for number in random.sample(range(8 + 3 * seed), 2))
            if graph.edges and random.random() < 0.3:
                u, v = random.choice(list(graph.edges))[:: random.choice((1, -1))]
            if u in graph and random.random() < 0.02:
                print(time, "x", u, ".", file=log)
                graph.remove_node(u)
            else:
                print(time, "-" if graph.has_edge(u, v) else "+", u, v, file=log)
                (graph.remove_edge if graph.has_edge(u, v) else graph.add_edge)(u, v)
            states[time] = graph.copy()
    return states


def check_measures(source, at, states):
    rows = [table(f"{tool} --at {at} {source}").set_index("time") for tool in ("sfdegree --summary", "sfcluster", "sfpath")]
    for time in rows[0].index[20::7] if at == "every" else rows[0].index:
        graph, (degrees, cluster, paths) = states[time], (own.loc[time] for own in rows)
        close(degrees[["nodes", "edges", "max_in", "max_out", "reciprocity"]].tolist(),
              [len(graph), graph.size(), max(dict(graph.in_degree).values()), max(dict(graph.out_degree).values()), nx.reciprocity(graph)])
        close(cluster[["edges", "average"]].tolist(), [graph.size(), nx.average_clustering(graph)])
        lengths = [d for _, own in nx.all_pairs_shortest_path_length(graph) for d in own.values() if d]
        close(paths[["mean", "diameter", "reachable", "components", "largest_strong"]].tolist(),
              [np.mean(lengths), max(lengths), len(lengths) / len(graph) / (len(graph) - 1),
               nx.number_weakly_connected_components(graph), max(map(len, nx.strongly_connected_components(graph)))])


def measures():
    for seed in range(4):
        states = random_history(seed, 300)
        graph = states[299]
        run("sfcat --directed events -o log && sfreplay --at 150,299 log -o snapshots.txt && sfreplay log -o history.gexf")
        run("sfimport --directed history.gexf | sfcat --text -o again")
        for source, at in [("log", "every"), ("log", "end"), ("snapshots.txt", "150,299"), ("again", "100,299")]:
            check_measures(source, at, states)
        for row in table("sfdegree --per-node log").itertuples():
            assert (row.k, row.k_in, row.k_out) == (graph.degree[row.node], graph.in_degree[row.node], graph.out_degree[row.node])
        for row in table("sfcluster --per-node log").fillna({"clustering": 0}).itertuples():
            close(row.clustering, nx.clustering(graph, row.node))
        for option, degree in [("", graph.in_degree), ("--pool", graph.out_degree), ("--direction total", graph.degree)]:
            rows = table(f"sfdegree {option} log")
            rows = rows[rows.direction == {"": "in", "--pool": "out"}.get(option, "total")]
            assert dict(zip(rows.k, rows["count"])) == Counter(dict(degree).values())
        close(table("sfdegree --assortativity log").assortativity[0], np.corrcoef([(graph.out_degree[u], graph.in_degree[v]) for u, v in graph.edges], rowvar=False)[0, 1])
        flat = table("sfcluster --undirected --at 100,299 log")
        close(flat.average, [nx.average_clustering(states[time].to_undirected()) for time in (100, 299)])
        run("sfcat --undirected log | sfcat --check")


def formats():
    graph = random_history(5, 300)[299]
    run("sfcat --directed events -o log")
    for extension, read in {"graphml": nx.read_graphml, "gml": nx.read_gml, "gexf": nx.read_gexf,
                            "txt": functools.partial(nx.read_edgelist, create_using=nx.DiGraph)}.items():
        run(f"sfreplay --at end log -o net.{extension}")
        assert read(f"net.{extension}").is_directed() and set(read(f"net.{extension}").edges) == set(graph.edges)
    for own in (graph, graph.to_undirected()):
        writers = {"graphml": nx.write_graphml, "gml": nx.write_gml, "gexf": nx.write_gexf, "net": nx.write_pajek,
                   "json": lambda g, path: open(path, "w").write(json.dumps(nx.node_link_data(g))),
                   "csv": lambda g, path: nx.to_pandas_adjacency(g).to_csv(path)}
        for extension, write in writers.items():
            write(own, f"net.{extension}")
            rows = table(f"sfimport --directed net.{extension} | sfreplay --format csv | tr , '\\t'")
            assert set(zip(rows.source, rows.target)) == set(own.to_directed().edges), extension


def exact_odds(nodes, p, lam, mu):
    """The chance of each set of edges as the last node arrives, by the definition in sfmodel(7)."""
    states, ended = {(1, frozenset()): 1.0}, Counter()
    while states:
        after = Counter()
        for (size, edges), chance in states.items():
            target = [lam + sum(v == node for _, v in edges) for node in range(size)]
            source = [mu + sum(u == node for u, _ in edges) for node in range(size)]
            free = {(u, v): source[u] * target[v] for u, v in itertools.permutations(range(size), 2) if (u, v) not in edges}
            for v in range(size):
                (ended if size + 1 == nodes else after)[size + 1, edges | {(size, v)}] += chance * (p if free else 1) * target[v] / sum(target)
            for edge, weight in free.items():
                after[size, edges | {edge}] += chance * (1 - p) * weight / sum(free.values())
        states = after
    return {edges: chance for (_, edges), chance in ended.items()}


def model():
    runs = 40000
    for p, lam, mu in [(0.5, 1.5, 1), (0.6, 0.2, 3.55), (0.4, 4, 0.1)]:
        log = run(f"sfgen --model krapivsky-rodgers-redner -n 4 -p {p} --lambda {lam} --mu {mu} --runs {runs} --seed 1 --text")
        seen = Counter(frozenset((int(row[4]), int(row[6])) for row in part.split("\n") if row[1:3] == "\t+") for part in log.split("#end")[:-1])
        odds = exact_odds(4, p, lam, mu)
        assert set(seen) <= set(odds) and math.isclose(sum(odds.values()), 1)
        common = [edges for edges, chance in odds.items() if chance * runs >= 5]
        misfit = sum((seen[edges] - odds[edges] * runs) ** 2 / (odds[edges] * runs) for edges in common)
        assert len(common) > 30 and misfit < len(common) + 4 * math.sqrt(2 * len(common)), (misfit, len(common))


globals()[sys.argv[1]]()
