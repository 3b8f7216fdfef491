"""What every algorithm stands on: input checks, the estimator base and the distance kernels."""
