"""Whatever a map has been through, each answer is that of a model which keeps no state."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crossing.story import EXPECTED_WARNINGS, Story, as_if_large
from crossing.subjects import KINDS
from strategies import seeds


@EXPECTED_WARNINGS
@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=settings().max_examples // 15)
@given(data=st.data(), random=seeds)
def test_answers_stay_right_through_edits_indexes_and_copies(kind, tmp_path_factory, data, random):
    specs, subject_of = KINDS[kind]
    subject = subject_of(data.draw(specs), random)
    with as_if_large(random):
        Story(subject, random, tmp_path_factory.getbasetemp()).tell(60)
