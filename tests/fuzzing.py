"""Seeded damage for what the product parses. GLYPHWIRE_FUZZ_ROUNDS=1000 makes a long run of it."""

import copy
import io
import json
import os
import zipfile

import numpy as np

IS_LONG_RUN = "GLYPHWIRE_FUZZ_ROUNDS" in os.environ
ROUNDS = int(os.environ.get("GLYPHWIRE_FUZZ_ROUNDS", 25))

_ODD_VALUES = [
    *(None, True, -1, 0, 10**6, 10**30, 10**400, 1.5, 1e300, float("nan")),
    *("", "a.b.c", "Main", "inputs.image", "Real?Array", "\0", "\ud800", "x" * 5000),
    *([], {}, [[]], {"x": 1}, json.loads("[" * 120 + "]" * 120)),
]
_ARRAY_DAMAGE = [
    lambda array: array[:0],
    lambda array: array[:1],
    lambda array: array[1:],
    lambda array: array[::-1],
    lambda array: array[..., :-1],
    lambda array: array[None],
    lambda array: array[..., None],
    lambda array: array.astype(str),
    lambda array: array.astype(complex),
    lambda array: array.astype(array.dtype.newbyteorder()),
    lambda array: array * np.nan,
    lambda array: np.full_like(array, -1, np.int32),
    lambda array: np.full_like(array, 10**9, np.int32),
    lambda array: np.full_like(array, 3e38, np.float32),
    np.ravel,
    np.transpose,
    np.zeros_like,
]


def mutated(data, generator):
    """JSON data with one member dropped, renamed, or replaced by another or by an odd value."""
    places, waiting = [], [data]
    while waiting:
        holder = waiting.pop()
        keys = list(holder) if isinstance(holder, dict) else range(min(len(holder), 3))  # A list's members are alike.
        places += [(holder, key) for key in keys]
        waiting += [holder[key] for key in keys if isinstance(holder[key], dict | list)]
    (holder, key), (other, other_key) = generator.choices(places, k=2)
    replacement = copy.deepcopy(generator.choice([other[other_key], generator.choice(_ODD_VALUES)]))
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


def repacked(data, change):
    """A sound zip, after `change` has had its entries as a dictionary."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    change(entries)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return packed.getvalue()


def damaged_archive(data, generator):
    """A well-formed model or object file whose manifest, or one of whose arrays or members, is wrong."""

    def damage(entries):
        name = generator.choice(list(entries)) if generator.random() < 0.6 else "manifest.json"
        if name == "manifest.json":
            entries[name] = json.dumps(mutated(json.loads(entries[name]), generator))
        elif name.endswith(".npy"):
            stream = io.BytesIO()
            np.save(stream, generator.choice(_ARRAY_DAMAGE)(np.atleast_1d(np.load(io.BytesIO(entries[name])))))
            entries[name] = stream.getvalue()
        else:
            entries[name] = spliced(entries[name], [b"", b"\0", b"\xff\xff\xff\x7f"], generator)

    return repacked(data, damage)
