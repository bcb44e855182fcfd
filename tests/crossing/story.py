"""A random run of edits, copies and questions on a map and on the maps that are made from it."""

import copy
import math
import pickle
from contextlib import ExitStack, contextmanager
from unittest import mock

import pytest

import leastway as lw
from agents.referee import Referee, as_nodes
from crossing import grid_actions, questions, road_actions
from crossing.options import avoided, path_options
from crossing.subjects import one_of
from crossing.verdicts import about, check_path, walk
from indexing import indexed
from leastway._core.blocks.visit import kernels
from leastway._indexes import graphs
from leastway._maps import snapshot
from sweeping import kernel, sparse_on_any_grid, threads_on_any_grid

# Random input draws these. The tests of each feature check when they are given.
EXPECTED_WARNINGS = pytest.mark.filterwarnings(
    "ignore:next has led to a junction",
    "ignore:the radius keeps clear of walls",
    "ignore:.* pairs ha(s|ve) no path",
    "ignore:.* has no elevation, so it stays a wall",
    "ignore:.* lies far from the graph",
)


def _late_index():
    return mock.patch.object(graphs, "SMALL_GRAPH", 0)


def _late_reasons():
    return mock.patch.object(snapshot, "_QUICK_FLOOD", 0)


@contextmanager
def as_if_large(random):
    """Any build of the sweep's kernel, and some of the ways that are kept for large maps."""
    with ExitStack() as stack:
        stack.enter_context(kernel(one_of(random, kernels())))
        for way in (threads_on_any_grid, sparse_on_any_grid, _late_index, _late_reasons):
            if random.integers(2):
                stack.enter_context(way())
        yield


class Story:
    """Each story favours some actions and all but leaves out others. Otherwise an index or even
    ground would seldom last for long."""

    def __init__(self, subject, random, folder):
        self.subjects, self.random, self.file = [subject], random, folder / "map.lw"
        self.searches, self.crowds, self.unchecked = [], [], []
        own = grid_actions if subject.is_grid else road_actions
        asked = [*questions.QUESTIONS, *own.QUESTIONS, questions.search_by_steps]
        shares = [
            (0.5, self.ask, asked),
            (0.16, self.edit, own.EDITS),
            (0.03, self.interrupt, own.EDITS),
            (0.01, self.edit, [own.flicker]),
            (0.05, self.derive, [*own.DERIVATIONS, self.saved, self.pickled, self.copied]),
            (0.05, self.edit, [self.prepare]),
            (0.15, self.edit, [self.begin, self.run_search, self.run_search]),
            (0.05, self.edit, [self.plan, self.march, self.march]),
        ]
        self.actions, weights = [], []
        for share, perform, actions in shares:
            self.actions += [(perform, action) for action in actions]
            weights += list(share * random.dirichlet([0.5] * len(actions)))
        self.weights = weights

    def tell(self, length):
        if self.random.random() < 0.4:
            self.prepare(self.subjects[0], self.random)
        for at in self.random.choice(len(self.actions), length, p=self.weights):
            perform, action = self.actions[at]
            perform(action, one_of(self.random, self.subjects + self.subjects[-1:]))
        for search, check in self.searches:
            check(search.run(), True)
        for check, model in self.unchecked:
            check(model)

    def ask(self, question, subject):
        check = question(subject, self.random)
        if self.random.random() < 0.3:
            self.unchecked.append((check, subject.model))
        else:
            check(subject.model)

    def edit(self, edit, subject):
        edit(subject, self.random)

    def interrupt(self, edit, subject):
        """Edits from within a call, which must go on with the map as it was."""
        random, model, edits = self.random, subject.model, [edit] * 3
        (start, goal), goals = subject.ends(random, 2), subject.ends(random, 8)

        def callback(*_):
            if edits:
                edits.pop()(subject, random)
            return 0

        if random.integers(2):
            check_path(model, subject.map.path(start, goal, heuristic=callback), start, [goal], {})
        else:
            costs = subject.map.path_costs([start] * 8, goals, workers=1, progress=callback)
            assert costs == about([model.least(start, goal) for goal in goals])

    def derive(self, derivation, subject):
        """The old map stays in use, since the two must not share what an edit writes to."""
        if (new := derivation(subject, self.random)) is not None:
            self.subjects = [*self.subjects[-2:], new]

    def saved(self, subject, random):
        subject.map.save(self.file)
        return self._twin(subject, lw.load(self.file))

    def pickled(self, subject, random):
        return self._twin(subject, pickle.loads(pickle.dumps(subject.map)))

    def copied(self, subject, random):
        return self._twin(subject, one_of(random, [copy.copy, copy.deepcopy])(subject.map))

    def _twin(self, subject, twin):
        assert (type(twin), twin.is_prepared) == (type(subject.map), subject.map.is_prepared)
        return subject.with_map(twin)

    def prepare(self, subject, random):
        if random.random() < 0.3:
            subject.map.prepare()
        else:
            indexed(subject.map, one_of(random, [None, 0, 3, -6]))
        subject.first_model = subject.model

    def begin(self, subject, random):
        (start, goal), model = subject.ends(random, 2), subject.model
        options = path_options(subject, random, [start], goal) if random.random() < 0.7 else {}

        def check(path, is_done):
            if is_done:
                check_path(model, path, start, [goal], options)
            else:
                assert path.status == "limit"
                assert not len(path) or "closest" in options
            if len(path):
                assert path[0] == model.plain(start)
                walk(model, path, avoided(model, options) - {path[0]}, options)

        self.searches.append((subject.map.begin(start, goal, **options), check))
        if random.integers(2):
            self._run(len(self.searches) - 1)

    def run_search(self, subject, random):
        if self.searches:
            self._run(random.integers(len(self.searches)))

    def _run(self, at):
        search, check = self.searches[at]
        path = search.run(max_expansions=one_of(self.random, [1, 3, 40, 2000]))
        check(path, search.done)
        if search.done or self.random.random() < 0.05:
            del self.searches[at]

    def _agents(self, subject, random):
        """Their starts and goals; none if the map takes no agents."""
        model = subject.model
        ends = subject.ends(random, 0 if model.forbidden else 6)
        starts = [end for end in dict.fromkeys(ends) if end in model.adjacency()]
        return starts, [starts[at] for at in random.permutation(len(starts))]

    def plan(self, subject, random):
        starts, goals = self._agents(subject, random)
        if not starts:
            return
        options = {"improve": one_of(random, [0, 0, 0.002]), "workers": one_of(random, [1, 2])}
        plan, referee = subject.map.plan(starts, goals, 0.2, **options), Referee(subject.model)
        alone = sum(map(subject.model.least, starts, goals))
        if plan:
            referee.check_plan(plan, starts, goals)
            assert plan.lower_bound == about(alone)
        elif plan.status != "limit":
            assert plan.status == "unreachable"
            if alone < math.inf and len(referee.steps) ** len(starts) < 1000:
                assert referee.least_cost(starts, goals) == math.inf

    def march(self, subject, random):
        """A crowd lives on through the edits of its map."""
        if not self.crowds or random.random() < 0.2:
            starts, goals = self._agents(subject, random)
            self.crowds += [(subject, subject.map.crowd(starts, goals))] if starts else []
        for subject, crowd in self.crowds[-1:]:
            if subject.model.forbidden:
                with pytest.raises(lw.LeastwayError, match="forbidden turns"):
                    crowd.step()
                continue
            referee = Referee(subject.model)
            for _ in range(5):
                before, after = as_nodes(crowd.positions), as_nodes(crowd.step())
                assert referee.collision(before, after) is None
                for a, b in zip(before, after, strict=True):
                    # An agent on which a wall was built steps off it.
                    assert a == b or b in referee.steps.get(a, referee.steps)
