"""The bundled problems."""

import math
import re
from collections import Counter
from importlib import resources

ENDING = ".txt"
STEM = 5  # letters, by which "bisect" and "bisector" are one word


def examples() -> dict[str, str]:
    """The text of each bundled problem, by name."""
    files = sorted(
        (resources.files("construct_search") / "examples").iterdir(), key=lambda f: f.name
    )
    return {
        file.name.removesuffix(ENDING): file.read_text("utf-8")
        for file in files
        if file.name.endswith(ENDING)
    }


def _stems(text: str) -> set[str]:
    return {word[:STEM] for word in re.findall(r"[a-z]{2,}|\d+|°", text.lower())}


def nearest_example(sentence: str) -> tuple[str, str]:
    """The name and text of the example that is most like a sentence. Rare words count most."""
    texts = examples()
    stems = {name: _stems(f"{name} {text}") for name, text in texts.items()}
    uses, said = Counter(stem for some in stems.values() for stem in some), _stems(sentence)

    def likeness(name: str) -> float:
        shared = sum(math.log(len(texts) / uses[stem]) ** 2 for stem in said & stems[name])
        return shared / math.sqrt(len(stems[name]))

    name = max(texts, key=likeness)
    return name, texts[name]
