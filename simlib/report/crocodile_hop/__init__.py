"""The sections on Crocodile Hop, each beside the experiments that it reads."""
