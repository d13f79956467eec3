"""The verdict on a typed rule, which looks for each kind of flaw by an experiment.

The method is restricted play (Jaffe and others, "Evaluating Competitive Game Balance with Restricted Play",
2012). To learn what something is worth, forbid it to one player or force it on one, and see who then wins.
"""
