# Random valid vehicles, under random inputs, grounds and rates.
