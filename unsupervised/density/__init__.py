"""Densities fitted by maximum likelihood: one Gaussian, and a mixture of them by EM."""
