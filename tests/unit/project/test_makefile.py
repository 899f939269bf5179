"""How a Makefile is read."""

from xlate.project.builds import makefile


def test_makefile_words_and_variables():
    lines = makefile.parse("A = x $(f a, b) \\\n  'c d' # no\nB := $(A)/y\nt: p\n\tcc $(B) # kept\n")
    assert [(line.kind, [word.text for word in line.words]) for line in lines] == [
        ("assignment", ["x", "$(f a, b)", "'c d'"]),
        ("assignment", ["$(A)/y"]),
        ("other", ["t:", "p"]),
        ("recipe", ["cc", "$(B)", "#", "kept"]),
    ]
    assert makefile.Variables(lines).expand("$(B)")[0] == "x/y"
