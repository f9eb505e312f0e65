# libFuzzer on the readers.
