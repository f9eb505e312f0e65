# What users of release 1.0 stored and wrote, which every later release must run.
