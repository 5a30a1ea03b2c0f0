"""A grid of resistors: is it connected, what is its resistance, and which is the best path?"""

import coppice
import numpy as np
import scipy.sparse

SIDE = 40
LAST = SIDE * SIDE - 1

line = scipy.sparse.diags([1.0, 1.0], [-1, 1], (SIDE, SIDE))
conductance = scipy.sparse.kronsum(line, line, "csr")

pieces, _ = coppice.csgraph.connected_components(conductance, directed=False)
best_path = coppice.csgraph.dijkstra(conductance.power(-1), indices=0)[LAST]

# Ground the last node, and feed one ampere into the first.
laplacian = scipy.sparse.csgraph.laplacian(conductance).tocsr()[:LAST, :LAST]
current = np.zeros(LAST)
current[0] = 1
cholesky = coppice.Cholesky(laplacian)
resistance = cholesky.solve(current)[0]

# New values in the same pattern need no new analysis.
cholesky.factor(2 * laplacian)
halved = cholesky.solve(current)[0]

print(f"{pieces} piece; {resistance:.6f} ohm from corner to corner, {best_path:.0f} on one path")

# The grid's eigenvectors are products of cosines, which gives the resistance as a sum.
j, k = np.meshgrid(*2 * [np.arange(SIDE) * np.pi / (2 * SIDE)])
is_odd = np.add.outer(np.arange(SIDE), np.arange(SIDE)) % 2 == 1
weights = np.where(j * k == 0, 2, 4) * (np.cos(j) * np.cos(k)) ** 2
exact = np.sum(weights[is_odd] / (np.sin(j) ** 2 + np.sin(k) ** 2)[is_odd]) / SIDE**2
assert (pieces, best_path) == (1, 2 * (SIDE - 1))
assert np.allclose([resistance, 2 * halved], exact, rtol=1e-10)
