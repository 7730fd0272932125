import pytest


@pytest.fixture
def loads(monkeypatch):
    """The labels of the sources that have been loaded."""
    from curtmap import pipeline

    labels, original = [], pipeline._conversations
    monkeypatch.setattr(
        pipeline, "_conversations", lambda s, c: labels.append(s.label) or original(s, c)
    )
    return labels
