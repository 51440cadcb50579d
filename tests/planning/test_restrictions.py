import pytest

from engine.errors import InputError
from engine.planning.options import PlanOptions
from engine.planning.prior import StepPrior
from engine.planning.procedure import Procedure
from engine.planning.restrictions import restrictions_of
from engine.planning.vocabulary import Step, Task, Vocabulary

STEPS = ("Chop the onion", "Fry the onion", "Fry the onion and garlic", "Stir", "Add the stock", "Stir")
SOUP, TEA = Procedure("soup", "Soup", STEPS), Procedure("tea", "Tea", ("Boil the water", "Add the tea"))


@pytest.mark.parametrize(
    ("phrases", "places"), [(["I've diced the onions"], {0}), (["fry the onion."], {1}), (["Stir", "stir"], {3, 5})]
)
def test_done_steps_are_found_in_the_users_words_and_rule_out_other_procedures(phrases, places):
    soup, tea = restrictions_of([SOUP, TEA], PlanOptions(done=phrases))
    assert (soup.done, tea) == (places, None)


@pytest.mark.parametrize(("phrase", "places"), [("no frying", {1, 2}), ("Fry the onion", {1}), ("garlic", {2})])
def test_words_forbid_every_such_step_and_an_exact_name_only_its_own(phrase, places):
    soup, tea = restrictions_of([SOUP, TEA], PlanOptions(exclude=[phrase]))
    assert (soup.forbidden, tea.forbidden) == (places, set())


def test_words_that_name_no_step_are_refused():
    with pytest.raises(InputError, match="no step 'juggle the onion'"):
        restrictions_of([SOUP, TEA], PlanOptions(done=["juggle the onion"]))


def test_within_one_procedure_half_of_the_words_are_enough():
    assert restrictions_of([SOUP], PlanOptions(done=["poured in the broth"]))[0].done == {4}


def test_the_prior_knows_what_comes_before_and_what_may_not_be_skipped():
    prior = StepPrior(Vocabulary([Task("t", "t", tuple(Step(name, name, name, (), ()) for name in "abcde"))]))
    prior.fit([[0, 1, 2, 4]] * 5 + [[0, 2, 1, 4]] * 5 + [[0, 1, 2, 3, 4]], smooth=True)
    assert prior.behind(0, [1]) == {0, 1}
    assert prior.behind(0, [4]) == {0, 1, 2, 3, 4}
    assert prior.skipped(0, [0, 2, 4]) == [1]
