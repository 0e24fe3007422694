"""Random grammars, in the oracle's form."""

from random import Random

from hypothesis import Phase, assume, note, reject, settings
from hypothesis import strategies as st

from tests.quests.oracle import Choice, Grammar

# Unlike `integers`, this does not depend on the constants that Hypothesis finds in whichever modules are loaded.
SEEDS = st.sampled_from(range(2**53))
EXAMPLES = max(250, settings().max_examples)
# A grammar is made from one seed, so there is nothing to shrink.
MANY = settings(max_examples=EXAMPLES, phases=[Phase.generate])
FEWER = settings(MANY, max_examples=EXAMPLES // 2)


@st.composite
def grammars(draw, *, recursive):
    random = Random(draw(SEEDS))
    names = [f"r{index}" for index in range(random.randint(2, 6))]

    def some(among, odds):
        return [name for name in among if random.random() < odds]

    grammar = Grammar({}, with_parameter=set(some(names[1:], 0.2)), scopes=set(some(names, 0.15)))
    plain = [name for name in names if name not in grammar.with_parameter]
    tagged = some(names, 0.6)
    leaders = [name for name in plain[1:] if name in tagged]
    grammar.keep = {name: random.choice(["scope", "scope", "global"]) for name in some(plain[1:], 0.25)}
    grammar.distinct = {name: random.choice(["scope", "scope", "global"]) for name in some(names[1:], 0.2)}
    for follower in some(names[1:], 0.4):
        for leader in some([name for name in leaders if name > follower or (recursive and name != follower)], 0.6):
            grammar.pairs.append((leader, follower, random.choice(["by", "where"]) if follower in tagged else "by"))
    grammar.pins = {name: random.randint(0, 2) for name in some(tagged, 0.15)}

    def piece(owner):
        callees = names if recursive and random.random() < 0.3 else [name for name in names if name > owner]
        if not callees or random.random() < 0.3:
            return ("range", 1, random.randint(1, 3)) if random.random() < 0.2 else ("word", random.choice("abcdefgh"))
        callee = random.choice(callees)
        arguments = [0, 1, 2, ("range", 0, 2), *["n - 1"] * 3 * (owner in grammar.with_parameter)]
        return "rule", callee, random.choice(arguments) if callee in grammar.with_parameter else None

    if random.random() < 0.4:
        grammar.facts = some([f"{word} {of}".strip() for word in ("met", "dead") for of in " 012abcdefgh"], 0.5)

    def choice(owner):
        subjects = [name for name in leaders if grammar.kept(name) and name > owner]
        subject = random.choice([None, *subjects, *subjects])
        fact = (random.random() < 0.5, random.choice(["met", "dead"]), subject, random.random() < 0.3)
        subjects += ["argument"] * 3 * (owner in grammar.with_parameter)
        return Choice(
            tuple(piece(owner) for _ in range(random.choice([0, 1, 1, 1, 2, 2, 3] if owner != "r0" else [2, 3, 4]))),
            random.choice([1, 1, 1, 2, 3, 0.1, 0]),
            random.randint(0, 2) if owner in tagged else None,
            (random.choice(subjects), random.randint(0, 2)) if subjects and random.random() < 0.4 else None,
            fact if grammar.facts is not None and random.random() < 0.4 else None,
        )

    grammar.rules = {name: [choice(name) for _ in range(random.randint(1, 3))] for name in names}
    grammar.pins = {name: random.choice(grammar.rules[name]).tag for name in grammar.pins}
    grammar.max_steps = random.randint(3, 11) if recursive else 1000
    # What is drawn first must form no cycle. The engine has tests of its own for refusing one.
    first = {name: set(grammar.drawn_first(name)) for name in names}
    for _ in names:
        first = {name: needed.union(*(first[other] for other in needed)) for name, needed in first.items()}
    assume(not any(name in first[name] for name in names))
    note(grammar.written())
    return grammar


def fields_of(grammar):
    pins = {name: {"t": tag} for name, tag in grammar.pins.items()}
    return {"max_steps": grammar.max_steps, "pin": pins, "facts": grammar.facts}


def brute_force(work):
    try:
        return work()
    except TimeoutError:
        reject()
