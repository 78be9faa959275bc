"""DSD on a connected network, as its definition reads: NumPy's inverse and SciPy's pdist.

python benchmarks/plain_dsd.py EDGES.tsv OUT.npz
"""

import sys

import numpy as np
from scipy.spatial.distance import pdist, squareform

edges = np.loadtxt(sys.argv[1], str, usecols=(0, 1))
names, ends = np.unique(edges[edges[:, 0] != edges[:, 1]], return_inverse=True)
adjacency = np.zeros((len(names), len(names)))
adjacency[ends[:, 0], ends[:, 1]] = adjacency[ends[:, 1], ends[:, 0]] = 1
degrees = adjacency.sum(1)
states = np.linalg.inv(np.eye(len(names)) - adjacency / degrees[:, None] + degrees / degrees.sum())
np.savez(sys.argv[2], names=names, distances=squareform(pdist(states, "cityblock")))
