"""The search's irregular loops, compiled by numba around the kernel's formulas.

Numba notices a change only in the file of a `compiled` function. After editing what such a
function calls, delete this folder's `__pycache__`.
"""
