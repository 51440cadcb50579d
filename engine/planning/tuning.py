"""The planner's tuned numbers, and how each was chosen. Weights that training fits are in the checkpoint.

"The development videos" are the YouCook2 videos after the first 137, which are kept for reporting.
"""

# Users' own steps. Chosen by exact spans and by "what next" on the development videos.
INVERSE_TEMPERATURE = 50.0
"""Turns SigLIP's cosines into probabilities among the steps of one list."""
STAGE_MAP_WEIGHT = 0.12
STATE_SHARE = 0.4
"""How much of a step's score comes from its states, where it has any, and not from its own text."""
SAME_STEP_COSINE, SAME_STEP_PENALTY = 0.9, 20.0
"""Two pictures that are less alike than this are penalised, for each unit of cosine, for showing one step."""
OWN_STEP_COSINE = 0.03
"""A picture is flagged if its best cosine with any step is lower. That flags 1% of frames among their own steps."""
PROGRESS_WEIGHT = 8.0
"""The weight of a prior that matches early-looking pictures with early steps, and late with late."""
NEXT_STEP_HANDICAP = 0.02
"""Breaks a tie in favour of the pictured step over the one after it."""

# Ranking a library. Chosen by the log likelihood of the right dish on the development videos.
SHORTLIST, FINALISTS = 100, 12
BEST_STATE_INVERSE_TEMPERATURE = 80.0
"""A procedure's best state is a soft maximum."""
UNSURE_BELOW = 0.15
"""A plan with a lower chance is flagged. It flags about a third of the development videos."""
FOOD_TASK_HANDICAP = 1.5
"""In nats. A broad task, such as making a salad, resembles many pictures, but a dish's recipe is of more use."""
TWIN_BONUS = 0.75
"""In nats. A dish that the video datasets also chose as a task is a common one."""
OWN_RECIPE_BONUS = 1.0
"""In nats: people cook from their own collection more often than from ours. Set by judgement."""

# The ends of a library's recipe. Chosen by word overlap with the true steps, over all pairs of development frames.
DISH_INVERSE_TEMPERATURE = 50.0
EARLY_START_BIAS, LATE_GOAL_BIAS = 8.0, 6.0

# A goal in words. Set by trying dishes' names, descriptions and phrases that are about neither.
WORDS_INVERSE_TEMPERATURE, PICTURE_WEIGHT_WITH_WORDS = 30.0, 0.3
WORDS_MARGIN = 0.2
"""Entries that fit the words this much worse than the best are ruled out."""
STATE_NAME_HANDICAP = 0.05
"""A procedure has many states and one title, so its best state has to fit better to count."""
UNRELATED_WORDS, KNOWN_WORDS, NAMING_WORDS = 0.75, 0.85, 1.2
"""A goal's chance falls to nothing at the first score. It is unknown below the second, and unsure below the third."""

# Descriptions. Set by judgement.
FACTS_PER_FACET = {"vessel": 1, "food": 3, "state": 2, "doneness": 1, "colour": 1}

# Familiarity. Chosen by AUROC between known tasks and unrelated pictures.
STRANGER_WEIGHT = 0.7
WORSE_END_SHARE = 0.75
"""Two pictures say more than one, but one bad picture is enough to spoil a plan."""
BLANK_DEVIATION = 4.0
"""Of grey levels from 0 to 255. Set by judgement; no development frame is under 19."""
COPY_COSINE = 0.9
"""A featureless picture counts as familiar only if it is a near copy of training frames. Set by judgement."""

# The order of a task's steps. Set by judgement, and checked on a few shipped tasks.
USUAL_SHARE = 0.6
"""A step is never skipped if it is at least this common, compared with its task's commonest step."""
PRECEDENCE_RATIO = 2.0
"""One step precedes another if it leads to it this many times as often as the other way round."""
ENDING_WEIGHT = 3.0
"""With no picture of the goal, the weight of the log probability that a step ends its task."""

# Steps in the user's own words. Set by trying everyday phrases on the library.
NAMED_SHARE = 0.6
"""The share of a phrase's words that a step must have."""
DONE_SHARE_IN_ONE_PROCEDURE = 0.5
"""With the task known, "boiled the pasta" can only mean "Boil the spaghetti"."""
