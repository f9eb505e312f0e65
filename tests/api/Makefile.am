# Tests of the API as hosts use it.
