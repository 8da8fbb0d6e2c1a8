"""Components, cores, neighbours, hubs and closeness against igraph. usage: structure.py [EDGE-LIST]"""
import collections
import io
import random
import subprocess
import sys

import igraph
import numpy as np
import pandas as pd


def run(command):
    return subprocess.run(["bash", "-o", "pipefail", "-c", command], check=True, capture_output=True, text=True).stdout


def table(command):
    return pd.read_csv(io.StringIO(run(command)), sep="\t", dtype={"node": str})


def close(got, expected):
    assert np.shape(got) == np.shape(expected) and np.allclose(got, expected, equal_nan=True), (got, expected)


def graph_of(nodes, edges, directed):
    graph = igraph.Graph(directed=directed)
    graph.add_vertices(sorted(nodes))
    graph.add_edges(list(edges))
    return graph


def summary(graph, mode):
    sizes = sorted(graph.connected_components(mode).sizes(), reverse=True)
    return [graph.vcount(), graph.ecount(), len(sizes), sizes[0], sizes[0] / graph.vcount(), (sizes + [0])[1]]


def check_graph(source, graph):
    names, degree, core = graph.vs["name"], np.array(graph.degree()), np.array(graph.coreness())
    for option, mode in (("", "weak"), ("--strong", "strong")):
        parts = graph.connected_components(mode)
        close(table(f"sfcomponent {option} {source}").iloc[0, 4:10].tolist(), summary(graph, mode))
        close(table(f"sfcomponent {option} --histogram {source}")[["size", "count"]], sorted(collections.Counter(parts.sizes()).items()))
        own = table(f"sfcomponent {option} --per-node {source}").set_index("node").loc[names]
        assert len(set(zip(own.component, parts.membership))) == len(parts) == own.component.max() + 1
        close(own["size"], [parts.size(part) for part in parts.membership])
        assert own.sort_values("component")["size"].is_monotonic_decreasing
        assert set(table(f"sfreplay --largest {option} {source} | sfdegree --per-node").node) == set(own.index[own.component == 0])
    close(table(f"sfdegree --cores --per-node {source}").set_index("node").loc[names].core, core)
    cores = [graph.induced_subgraph(np.flatnonzero(core >= k)) for k in range(core.max() + 1)]
    close(table(f"sfdegree --cores {source}")[["nodes", "edges"]], [(part.vcount(), part.ecount()) for part in cores])
    close(table(f"sfreplay --core {core.max()} {source} | sfdegree --summary")[["nodes", "edges"]], [(cores[-1].vcount(), cores[-1].ecount())])
    knn = np.array([degree[graph.neighbors(node)].mean() if k else np.nan for node, k in enumerate(degree)])
    if not graph.is_directed():
        close(knn, graph.knn()[0])
    close(table(f"sfdegree --neighbours --per-node {source}").set_index("node").loc[names].knn, knn)
    close(table(f"sfdegree --neighbours {source}").knn, [knn[degree == k].mean() for k in sorted(set(degree) - {0})])
    own = table(f"sfpath --per-node {source}").set_index("node")
    close(own.loc[names].closeness, graph.closeness(mode="out"))
    close(own.loc[names].eccentricity, graph.eccentricity(mode="out"))
    degree_of = dict(zip(names, degree))
    by_degree = sorted(own.index, key=lambda name: -degree_of[name])
    assert table(f"sfdegree --top 7 {source}").node.tolist() == by_degree[:7]
    for point, row in table(f"sfcomponent --remove degree --points 20 {source}").iterrows():
        sizes = sorted(graph.induced_subgraph(by_degree[len(names) * point // 20:]).connected_components("weak").sizes())
        close([row.removed, row.share, row.mean_size], [point / 20, sizes[-1] / len(names), np.mean(sizes[:-1]) if sizes[1:] else np.nan])


def check_history(seed, names, steps, directed, deleting):
    random.seed(seed)
    nodes, edges, expected = set(), {}, collections.defaultdict(list)
    with open("events", "w") as log:
        for time in range(steps):
            pair = [f"n{number}" for number in random.sample(range(names), 2)]
            u, v = pair if directed else sorted(pair)
            if edges and random.random() < deleting * min(1, len(edges) / names):
                u, v = next(iter(edges)) if seed % 2 else random.choice(list(edges))
            if deleting and u in nodes and len(nodes) > 2 and random.random() < 0.02:
                print(time, "x", u, ".", file=log)
                nodes.remove(u)
                edges = {edge: 1 for edge in edges if u not in edge}
            elif (u, v) not in edges:
                print(time, "+", u, v, file=log)
                nodes |= {u, v}
                edges[u, v] = 1
            elif deleting:
                print(time, "-", u, v, file=log)
                del edges[u, v]
            else:
                continue
            graph = graph_of(nodes, edges, directed)
            for mode in ("weak", "strong"):
                expected[mode].append(summary(graph, mode))
            expected["top"] += [name for _, name in sorted(zip(-np.array(graph.degree()), graph.vs["name"]))[:3]]
    source = "--directed events" if directed else "events"
    close(table(f"sfcomponent --at every {source}").iloc[:, 4:], expected["weak"])
    close(table(f"sfcomponent --strong --at every {source}").iloc[:, 4:], expected["strong"])
    assert table(f"sfdegree --top 3 --at every {source}").node.tolist() == expected["top"]
    check_graph(source, graph)


if sys.argv[1:]:
    for option in ("", "--directed"):
        source = f"{option} {sys.argv[1]}"
        pairs = [line.split() for line in run(f"sfreplay {source}").splitlines() if not line.startswith("#")]
        check_graph(source, graph_of(table(f"sfdegree --per-node {source}").node, pairs, bool(option)))
else:
    for seed, names, steps, deleting in [(1, 12, 600, 0.6), (2, 60, 1200, 0.7), (3, 150, 1200, 0.6), (4, 200, 500, 0)]:
        for directed in (False, True):
            check_history(seed, names, steps, directed, deleting)
    for options in ("-c 0.7", "--m0 6"):
        run(f"sfgen -n 1500 -m 2 {options} --seed 1 | tee log | sfreplay > grown")
        check_graph("log", graph_of(map(str, range(1500)), (line.split() for line in open("grown") if line[0] != "#"), False))
