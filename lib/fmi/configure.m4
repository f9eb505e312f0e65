dnl The FMU, and the command that writes it.
