"""Seeded damage for what the product parses. GLYPHWIRE_FUZZ_ROUNDS=1000 makes a long run of it."""

import json
import os

ROUNDS = int(os.environ.get("GLYPHWIRE_FUZZ_ROUNDS", 25))
ODD_VALUES = [
    None,
    True,
    -1,
    10**30,
    1.5,
    "",
    "a.b.c",
    "Main",
    "inputs.image",
    "Real?Array",
    "\0",
    [],
    {},
    [[]],
    {"x": 1},
]


def mutated(data, generator):
    holders, waiting = [], [data]
    while waiting:
        holder = waiting.pop()
        keys = list(holder) if isinstance(holder, dict) else range(len(holder))
        holders += [(holder, key) for key in keys]
        waiting += [holder[key] for key in keys if isinstance(holder[key], dict | list)]
    (holder, key), (other, other_key) = generator.choices(holders, k=2)
    replacement = json.loads(json.dumps(generator.choice([other[other_key], generator.choice(ODD_VALUES)])))
    if generator.random() < 0.3:
        moved = holder.pop(key)
        if isinstance(holder, dict) and generator.random() < 0.5:
            holder[str(other_key)] = moved
    else:
        holder[key] = replacement
    return data


def spliced(text, pieces, generator):
    """Text or bytes with a few stretches replaced by pieces."""
    for _ in range(generator.randint(1, 4)):
        start = generator.randint(0, len(text))
        text = text[:start] + generator.choice(pieces) + text[start + generator.randint(0, 3) :]
    return text
