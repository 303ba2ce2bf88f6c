"""Equations 5 and 6 of Chen, Jiang and Yao (2018), slowly and in the paper's notation.

L[i] is (h_i, N) and U[i] is (h_i, V). The ridge is multiplied by N because equation 6 is.
"""

import numpy as np


def equation_5(w, L, U, y, lambda1, lambda2, alpha):
    M, N, V = len(L), len(y), max(U[0].shape[1], 1)
    ensemble_l = sum(L[i].T @ w[i] for i in range(M)) / M
    ensemble_u = sum(U[i].T @ w[i] for i in range(M)) / M
    E = 0.0
    for i in range(M):
        E += np.sum((L[i].T @ w[i] - y) ** 2) / (M * N)
        E -= lambda1 * np.sum((L[i].T @ w[i] - ensemble_l) ** 2) / (M * N)
        E -= lambda2 * np.sum((U[i].T @ w[i] - ensemble_u) ** 2) / (M * V)
        E += alpha * np.sum(w[i] ** 2) / M
    return E


def equation_6_matrix(L, U, lambda1, lambda2, alpha):
    M, N, V = len(L), L[0].shape[1], max(U[0].shape[1], 1)
    beta = 1 - 1 / M
    rows = []
    for i in range(M):
        row = [
            lambda1 / M * L[i] @ L[j].T + N / (M * V) * lambda2 * U[i] @ U[j].T for j in range(M)
        ]
        row[i] = L[i] @ L[i].T - lambda1 * beta * L[i] @ L[i].T
        row[i] += N * alpha * np.eye(len(L[i])) - N / V * beta * lambda2 * U[i] @ U[i].T
        rows.append(row)
    return np.block(rows)


def equation_6(L, U, y, lambda1, lambda2, alpha):
    """One weight vector for each member."""
    G = equation_6_matrix(L, U, lambda1, lambda2, alpha)
    w = np.linalg.solve(G, np.concatenate([L_i @ y for L_i in L]))
    return np.split(w, np.cumsum([len(L_i) for L_i in L])[:-1])
