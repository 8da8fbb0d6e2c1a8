"""Loads the files that formats.bats wrote in the programs that users have."""

import json

import igraph
import networkx
import pandas

PAIRS = [("a&b <c>", 'say "hi"'), ('say "hi"', "Zoë"), ("Zoë", "東京"), ("東京", "#1,2;3"),
         ("東京", "007"), ("007", "back\\slash\\")]
EDGES = {frozenset(pair) for pair in PAIRS}
NODES = {name for pair in PAIRS for name in pair} | {"all alone"}
NUMBER = {name: i + 1 for i, name in enumerate(sorted(NODES, key=str.encode))}
NUMBERED = {frozenset(NUMBER[name] for name in edge) for edge in EDGES}


def edge_set(pairs):
    return {frozenset(pair) for pair in pairs}


for graph in networkx.read_graphml("net.graphml"), networkx.read_gml("net.gml"):
    assert set(graph) == NODES and edge_set(graph.edges) == EDGES

graph = igraph.Graph.Read_GraphML("net.graphml")
names = [name.replace("&#38;", "&") for name in graph.vs["name"]]  # igraph 0.10 keeps that entity
assert set(names) == NODES and edge_set((names[u], names[v]) for u, v in graph.get_edgelist()) == EDGES

assert edge_set(pandas.read_csv("net.csv", dtype=str).values) == EDGES
assert edge_set(pandas.read_csv("net.txt", sep=" ", comment="#", header=None, dtype=str).values) == EDGES
assert networkx.read_edgelist("grown.txt").number_of_edges() == 45 + 190 * 3

matrix = pandas.read_csv("net.mtx", sep=" ", skiprows=2, header=None)
assert edge_set(matrix.values) == NUMBERED and (matrix[0] > matrix[1]).all()
with open("net.metis") as file:
    assert next(file) == "8 6\n"
    assert edge_set((u, int(v)) for u, line in enumerate(file, 1) for v in line.split()) == NUMBERED

with open("dot.json") as file:
    drawing = json.load(file)
shown = [next(op["text"] for op in node["_ldraw_"] if op["op"] == "T") for node in drawing["objects"]]
assert set(shown) == NODES and edge_set((shown[e["tail"]], shown[e["head"]]) for e in drawing["edges"]) == EDGES

events = pandas.read_csv("log.tsv", sep="\t", comment="#", names=["time", "op", "u", "v"], dtype=str)
assert edge_set(events[events.op == "+"][["u", "v"]].values) == EDGES
assert set(pandas.read_csv("table.tsv", sep="\t", dtype={"node": str}).node) == NODES
with open("table.json") as file:
    rows = [json.loads(line) for line in file]
assert {row["node"] for row in rows} == NODES and rows[0]["seed"] is None and rows[0]["note"] == 'a "b"'
