"""Functions that try the compiler: variables read while they are assigned, or before; closures; loops left early."""

from generator import Case, Dice, grammar, loads, text

PROGRAMS_PER_CASE = 12

# `note` shows the order of evaluation. `u` and `w` start without a value.
RULES = grammar("""
var ::= a ¦ b ¦ c ¦ a ¦ b ¦ c ¦ a ¦ b ¦ c ¦ a ¦ b ¦ c ¦ a ¦ b ¦ c ¦ u
target ::= a ¦ b ¦ c ¦ u ¦ w ¦ xs[<digit> % 2] ¦ d[<int> % 3]
digit ::= 0 ¦ 1 ¦ 2 ¦ 3 ¦ -1 ¦ 4000000000
int ::= <var> ¦ <digit> ¦ <var> ¦ note(<int>) ¦ (<int> + <int> - <int>) ¦ (<int> * <digit> % 7) ¦ -<var> ¦ len(<list>)
  (<int> if <test> else <int>) ¦ (<int> and <int> or <int>) ¦ (<int> or <int>) ¦ int(<test>) ¦ xs[<int> % 2]
  d.get(<int>, <int>) ¦ (lambda a, k=<int>: <int> + k)(<int>) ¦ (lambda: <int>)() ¦ [<int>, <int>][<int> % 2]
  {"x": <int>, "y": <var>}["y"] ¦ pick(<int>, z=<int>) ¦ pick(<int>, *<list>) ¦ pick(<int>, *<list>, **{"z": <int>})
  max([0] + <list>)
test ::= <var> ¦ <var> < <int> ¦ <digit> == <int> ¦ not <test> ¦ (<test> and <test>) ¦ (<test> or <test> or <test>)
  <int> in <list> ¦ <int> not in d ¦ (not (<test> and <test>) or <test>) ¦ <list> ¦ (<test>) == (<test>)
list ::= xs[:] ¦ [] ¦ [<int>, <var>] ¦ [<int> for a in <list>] ¦ [v + <var> for v in range(3) if <test>] ¦ <list>[<digit> % 2:]
  [<int> for b in <list> for c in [b, <digit>] if <test>] ¦ [f() for f in [lambda: <var> + v for v in range(2)]]
  {v % 2: <int> for v in <list>}.values() ¦ (<list> or <list>) ¦ [p + q for p, q in zip(<list>, <list>)]
statement ::= <target> = <int> ¦ <target> = <int> ¦ <var> += <int> ¦ xs[<int> % 2] -= <int> ¦ note(<int>)
  <target>, <target> = <var>, <int> ¦ <target>, [<target>, <target>] = <int>, (<var>, <var>)
  xs = [xs[1], <int>] ¦ xs = [v + xs[0] for v in xs] ¦ d = {1: len(d), 2: <int>} ¦ xs += <list>[:1]
  if <test>:⏎<block>⏎end ¦ if <test>:⏎<block>⏎elif <test>:⏎<block>⏎else:⏎<block>⏎end
  if <test>:⏎w = <int>⏎end⏎note(w) ¦ if <test>:⏎return <int>⏎end
  for <target> in <list>:⏎<turn>⏎<turn>⏎end ¦ for a, w in enumerate(<list>):⏎<turn>⏎end
  for v in xs:⏎if <test>:⏎break⏎end⏎note(v)⏎end⏎xs.append(<int>)
  while len(log) < 40 and <test>:⏎note(0)⏎<turn>⏎<turn>⏎end
  def inner(b, c=<int>):⏎if <test>:⏎return⏎end⏎return <int>⏎end⏎<target> = <int>⏎note(inner(<int>))
  def outer():⏎return lambda: <var> + <var>⏎end⏎later = outer()⏎<statement>⏎note(later())
block ::= <statement> ¦ <statement>⏎<statement>
turn ::= <statement> ¦ if <test>:⏎continue⏎end ¦ if <test>:⏎<statement>⏎break⏎end
""")

PRELUDE = """\
def pick(x, y=5, *rest, z=7):
return x + 2 * y + 3 * len(rest) + z
end
def run(program):
log = []
def note(value):
log.append(value)
return value
end
result, error = assert.try_to(lambda: program(1, 2, note, log))
return repr([result, error != None, log])
end"""


def programs(dice: Dice) -> Case:
    code, documents = PRELUDE.split("\n"), []
    for number in range(PROGRAMS_PER_CASE):
        body = dice.some(lambda: dice.expand(RULES, "<statement>"), 1, 4)
        # ytt does not notice that a captured variable has no value: it crashes, or goes on with Go's nil.
        if any("lambda" in statement or "def " in statement for statement in body):
            body.insert(0, "u, w = 4, 5")
        code += [f"def program{number}(a, b, note, log):", "c, xs, d = 0, [3, 0], {0: 1}", *body]
        code += ["return [a, b, c, xs, d]", "u, w = 0, 0", "end"]
        documents.append(f"--- #@ run(program{number})")
    lines = [f"#@ {line}" for line in text(code).replace("⏎", "\n").splitlines()]
    return Case({"t.yml": loads("assert") + text([*lines, *documents])}, is_batch=True)
