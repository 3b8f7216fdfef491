"""Settings for the tests and for the kernels that nbval starts."""

import os

os.environ["TQDM_DISABLE"] = "1"  # whether a bar appears depends on the speed of the machine
for library in ("OPENBLAS", "OMP"):  # the tests already run side by side
    os.environ.setdefault(f"{library}_NUM_THREADS", "1")
