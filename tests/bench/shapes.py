"""usage: shapes.py NAME SIZE. Prints one of the benchmark's graphs as an edge list."""

import random
import sys

import igraph

random.seed(1)
size = int(float(sys.argv[2]))
side = round(size ** 0.5)
shapes = {
    "ring": lambda: igraph.Graph.Ring(size),
    "path": lambda: igraph.Graph.Ring(size, circular=False),
    "grid": lambda: igraph.Graph.Lattice([side, side], circular=False),
    "star": lambda: igraph.Graph.Star(size),
    "clique": lambda: igraph.Graph.Full(size),
    "watts-strogatz": lambda: igraph.Graph.Watts_Strogatz(1, size, 5, 0.01),
    "tiny-components": lambda: igraph.Graph([(4 * i + u, 4 * i + v) for i in range(size) for u, v in ((0, 1), (1, 2), (0, 2), (2, 3))]),
}
sys.stdout.writelines(f"{u} {v}\n" for u, v in shapes[sys.argv[1]]().get_edgelist())
