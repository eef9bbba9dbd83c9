"""The departures from ytt that docs/ytt.md lists, and how each is recognised."""

import re

# What ytt says where Overprint may give a result instead.
LENIENCIES = {
    "ytt crashes": r"backtrace: goroutine|panic: |runtime error",
    "a tab after a dash or in a block scalar": r"found a tab character where|character that cannot start any token",
    "a computed dict or list in a schema": r"to be a map, array, or scalar, but was",
    "a merge of an anchor that is defined again later": r"map merge requires map",
    "a key override on a splice": r"template.replace: expected key '.*' to not be specified again",
    "export from a library whose templates fail": r"(?s)library.export: Exporting from.*library.eval: ",
    "a collection onto a null that overlay.assert kept": r"Expected (map|array), but was null",
    "key=None": r"parameter \W*key\W*: got NoneType",
    "digits that look like another base's prefix": r"invalid literal with base (16|36): [-+]?0[box]",
}

# What the input has where the results may differ.
DIFFERENCES = {
    "a question mark in a flow collection": r"(?m)^[^#\n]*[\[{,] ?(k: )?\?x|^ *\?x *[\],]",
    "a line break of YAML 1.1 only": r"yaml\.decode\(.*\\xc2\\x85",
    "the position of a document that a scalar replaces": r"(?s)\n--- [^{\[].*-o pos$",
    "int of the float 2^63": r"int\(\(-9223372036854775808 / ",
    "the type that a matcher sees after via": r"(?s)via=lambda l, r: [\[{].*type\(l\) == type\(r\)",
    "a nullable map that is set, appended to and set again": r"(?s)schema/nullable.*--data-value-yaml=\w+=\{\}",
    "a comment after a block scalar of spaces alone": r"(?m)[|>][-+]?\s.*\n +\n +\n +#",
    "a hexadecimal float": r'float\("0x1p4"\)',
    "a dotted key in an inline TOML table": r"toml\.decode\(.*x\.w =",
}


def leniency(source: str, their_error: str) -> str | None:
    if re.search(r"&n\d\s+\*n\d", source) and "did not find expected" in their_error:
        return "accepted here: an anchor on an alias"
    if re.search(r"[\s:\[{,][:?]x|\?q", source) and "did not find" in their_error:
        return "accepted here: a colon or question mark in a flow collection"
    found = (name for name, pattern in LENIENCIES.items() if re.search(pattern, their_error))
    return next((f"accepted here: {name}" for name in found), None)


def difference(source: str, our_error: str) -> str | None:
    if re.search(r"m(in|ax)_len: integer out of range", our_error):
        return "documented: a length beyond 64 bits"
    if "the overlay would give a map the key" in our_error:
        return "documented: an overlay that repeats a key"
    if re.search(r"not TOML.*(duplicate key|cannot extend)", our_error):
        return "documented: TOML that defines a key twice"
    found = (name for name, pattern in DIFFERENCES.items() if re.search(pattern, source))
    return next((f"documented: {name}" for name in found), None)
