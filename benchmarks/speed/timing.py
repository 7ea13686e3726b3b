import time

import numpy as np


def seconds(function, *arguments, **options):
    began = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - began


def say(name, figure):
    print(f"  {name}: {figure}", flush=True)


def report(name, times):
    middle, slow = 1000 * np.percentile(times, [50, 95])
    say(name, f"median {middle:.1f} ms, 95th percentile {slow:.1f} ms" if len(times) > 1 else f"{middle:.0f} ms")
