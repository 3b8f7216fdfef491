"""What every exercise's tests assert."""

from unsupervised.exercises import EXERCISES, check


def assert_diagnoses(name, right, wrong):
    """`right` lists right answers. `wrong` maps words of a message to the function that should earn it."""
    for function in right:
        assert check(name, function), check(name, function)
    heard = set()
    for words, function in wrong.items():
        feedback = check(name, function)
        assert feedback.status == "wrong" and words in feedback.message, (words, feedback)
        heard.add(feedback.message)
    assert len(heard) == len(wrong), "two mistakes got one message"
    assert {mistake.message for mistake in EXERCISES[name].mistakes} <= heard, "a diagnosis is untested"
