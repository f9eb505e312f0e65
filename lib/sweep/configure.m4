dnl The sweep command.
