"""Measurements of accuracy and speed. Each takes the location of its mail as an argument."""

import mailmind  # noqa: F401 - it limits BLAS threads, which works only before numpy loads
