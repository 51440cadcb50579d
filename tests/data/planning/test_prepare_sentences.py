import json

import pytest

from engine.data.planning.folder import PlannerData
from engine.data.planning.state_sentences import shipped_tasks, vocabulary_for, write_folder_sentences

BEFORE = ("It is flat.", "It is dry.", "It is white.")
STATES = "Before:\n- It is flat.\n- It is dry.\n- It is white.\nAfter:\n- It is bent.\n- It is wet.\n- It is red."
GOOD = f"Description:\nFold it\n{STATES}"


class ScriptedChat:
    """Gives its answers in turn, a call each, and then keeps to the last."""

    name = "scripted"

    def __init__(self):
        self.answers, self.questions = [GOOD], []

    def reply(self, conversations, max_tokens):
        answer = self.answers.pop(0) if len(self.answers) > 1 else self.answers[0]
        if answer is KeyboardInterrupt:
            raise answer
        self.questions += [conversation[-1]["content"] for conversation in conversations]
        return [answer] * len(conversations)


@pytest.fixture
def chat(monkeypatch):
    model = ScriptedChat()
    monkeypatch.setattr("engine.backbones.chat.load_chat", lambda name, endpoint: model)
    return model


def folder_of(folder, *steps):
    rows = [f"{step.partition(',')[0]},{step},0,1\n" for step in steps]
    (folder / "steps.csv").write_text("video,task,step,start,end\n" + "".join(rows))
    return PlannerData.open(folder)


def test_own_then_shipped_then_written_sentences(tmp_path, chat):
    own = {"grill steak": {"season steak": {"before": ["Mine."], "after": ["Also mine."], "note": "keep"}}}
    (tmp_path / "sentences.json").write_text(json.dumps(own))
    data = folder_of(tmp_path, "GrillSteak,Put steak on grill!", "Origami,fold paper", "GrillSteak,Season steak")
    vocabulary = vocabulary_for(data)
    (steak,) = (task for task in shipped_tasks() if task.id == "crosstask/Grill Steak")
    shipped = {step.label: step.before for step in steak.steps}
    assert [(task.id, task.name) for task in vocabulary.tasks] == [("GrillSteak",) * 2, ("Origami",) * 2]
    assert [(step.name, step.before) for step in vocabulary.steps] == [
        ("Put steak on grill!", shipped["put steak on grill"]),
        ("Season steak", ("Mine.",) * 3),
        ("fold paper", BEFORE),
    ]
    assert vocabulary_for(data).steps == vocabulary.steps
    assert len(chat.questions) == 1
    assert chat.questions[0].endswith("[goal]: Origami\n[step]: fold paper\n[verb]: fold")
    assert json.loads((tmp_path / "sentences.json").read_text())["grill steak"] == own["grill steak"]


def test_a_read_only_folders_sentences_go_to_the_cache(tmp_path, tmp_path_factory, chat, monkeypatch):
    monkeypatch.setenv("STATEWISE_CACHE", str(tmp_path_factory.mktemp("cache")))
    data = folder_of(tmp_path, "Origami,fold paper")
    tmp_path.chmod(0o555)
    assert vocabulary_for(data).steps == vocabulary_for(data).steps
    assert len(chat.questions) == 1
    assert not (tmp_path / "sentences.json").exists()


@pytest.mark.parametrize(
    "malformed",
    ["", "I cannot help.", STATES, GOOD[:-5], GOOD.replace("dry", "flat"), GOOD.replace("It is wet", "[step] is done")],
)
def test_a_malformed_answer_is_asked_again(tmp_path, chat, malformed):
    chat.answers = [malformed, GOOD]
    (step,) = vocabulary_for(folder_of(tmp_path, "Origami,fold paper")).steps
    assert (step.description, step.before, step.after[2]) == ("Fold it", BEFORE, "It is red.")
    assert len(chat.questions) == 2


def test_a_model_that_keeps_failing_does_not_stop_training(tmp_path, chat, capsys):
    chat.answers = ["No."]
    (step,) = vocabulary_for(folder_of(tmp_path, "Origami,fold paper")).steps
    assert all("fold paper" in sentence for sentence in step.before + step.after)
    assert "'fold paper' (Origami): it gets plain sentences" in capsys.readouterr().err


def test_a_stopped_run_resumes(tmp_path, chat):
    data = folder_of(tmp_path, *(f"Origami,fold corner {number}" for number in range(11)))
    chat.answers = [GOOD, KeyboardInterrupt, GOOD]
    with pytest.raises(KeyboardInterrupt):
        write_folder_sentences(data)
    saved = json.loads(write_folder_sentences(data).read_text())
    assert len(chat.questions) == len(saved["Origami"]["steps"]) == 11


def test_the_baseline_prompt_needs_no_description(tmp_path, chat):
    chat.answers = [STATES]
    data = folder_of(tmp_path, "crosstask/Grill Steak,season steak")
    write_folder_sentences(data, prompt="baseline")
    assert "before and after season steak for Grill Steak in a frame?" in chat.questions[0]
    assert vocabulary_for(data).steps[0].before == BEFORE
