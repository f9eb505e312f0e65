# The module is written by make: for the build, and again when it is installed.
LIBRARY: str
DATA: str
