-- What the sandbox gives a script, and the callbacks that a script may define.
std = "lua54"
max_line_length = 110
read_globals = { "input", "parameter", "output", "vector", "translation", "rotation", "clamp" }
globals = { "on_simulation_start", "paused_update", "pre_step", "post_step", "on_simulation_stop" }
not_globals = { "io", "os", "debug", "package", "load", "loadfile", "dofile", "coroutine",
  "collectgarbage", "utf8" }
