# The sweep command.
