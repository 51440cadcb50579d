"""The planner's tuned numbers, and how each was chosen. Weights that training fits are in the checkpoint.

"The development videos" are the YouCook2 videos after the first 137, which are kept for reporting.
"""

# Users' own steps. Chosen by exact spans and by "what next" on the development videos.
INVERSE_TEMPERATURE = 50.0
"""Turns SigLIP's cosines into probabilities among the steps of one list."""
STAGE_MAP_WEIGHT = 0.12
STATE_SHARE = 0.5
"""How much of a step's score comes from its states, where it has any, and not from its own text."""
SAME_STEP_COSINE, SAME_STEP_PENALTY = 0.9, 20.0
"""Two pictures that are less alike than this are penalised, for each unit of cosine, for showing one step."""
OWN_STEP_COSINE = 0.03
"""One frame in a hundred is less like all of its own video's steps than this."""

# Familiarity. Chosen by AUROC between known tasks and unrelated pictures.
STRANGER_WEIGHT = 0.7
WORSE_END_SHARE = 0.75
"""Two pictures say more than one, but one bad picture is enough to spoil a plan."""
BLANK_DEVIATION = 4.0
"""Of grey levels from 0 to 255. Sensor noise on a covered lens is about 2; no development frame is under 12."""
COPY_COSINE = 0.9
"""A featureless picture counts as familiar only if it is a near copy of training frames. Set by judgement."""

# The order of a task's steps. Set by reading the plans of the shipped tasks.
USUAL_SHARE = 0.6
"""A step is never skipped if it is at least this common, compared with its task's commonest step."""
PRECEDENCE_RATIO = 2.0
"""One step precedes another if it leads to it this many times as often as the other way round."""
ENDING_WEIGHT = 3.0
"""With no picture of the goal, the weight of the log probability that a step ends its task."""

# Steps in the user's own words. Set by trying everyday phrases on the library.
NAMED_SHARE = 0.6
"""The share of a phrase's words that a step must have."""
