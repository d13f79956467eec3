"""The sections on Summ herum, each beside the experiments that it reads, whose names begin "race"."""
