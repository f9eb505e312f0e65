dnl The Python package.
