"""Starlark expressions and statements, and calls of the @ytt: modules."""

from collections.abc import Callable

from generator import Case, Dice, grammar, loads, text

LANGUAGE = grammar(r"""
small ::= 0 ¦ 1 ¦ 2 ¦ 3 ¦ -1 ¦ -2 ¦ 5 ¦ -7 ¦ 10
bound ::= <small> ¦ <small> ¦ None ¦ 100 ¦ -100
edge ::= 255 ¦ 0x7f ¦ 0o17 ¦ 0b101 ¦ 2147483648 ¦ 9223372036854775807 ¦ -9223372036854775808 ¦ (1 << 64) ¦ 1000000
int ::= <small> ¦ <edge> ¦ (<int> <intop> <int>) ¦ (<int> << <small>) ¦ (<int> >> <small>) ¦ ~<int> ¦ -<int>
  len(<sized>) ¦ int(<number>) ¦ int(<digits>) ¦ int(<digits>, <base>) ¦ int(<bool>) ¦ hash(<str>) ¦ ord(<str>)
  <str>.<search>(<part>) ¦ <str>.<search>(<part>, <bound>) ¦ <str>.<search>(<part>, <bound>, <bound>)
  <list>.index(<small>) ¦ <list>.index(<small>, <bound>, <bound>) ¦ max(<int>, <int>) ¦ <range>[<small>]
intop ::= + ¦ - ¦ * ¦ // ¦ % ¦ & ¦ | ¦ ^
search ::= find ¦ rfind ¦ index ¦ rindex ¦ count
digits ::= "12" ¦ "-0x1F" ¦ "+7" ¦ "0o17" ¦ "0b11" ¦ "017" ¦ "00" ¦ "z" ¦ "1_0" ¦ " 1" ¦ "" ¦ "1.5" ¦ "--1" ¦ "0x" ¦ "1e3"
  "inf" ¦ "-Infinity" ¦ "nan" ¦ ".5" ¦ "5." ¦ "0x1p4" ¦ "1e999" ¦ "0x-1" ¦ "-+1" ¦ "99999999999999999999"
base ::= 0 ¦ 2 ¦ 8 ¦ 10 ¦ 16 ¦ 36 ¦ 1 ¦ base=16
real ::= 0.0 ¦ 1.0 ¦ 0.5 ¦ -2.5 ¦ 0.1 ¦ 1e6 ¦ 1e21 ¦ 1e-7 ¦ 123456.789 ¦ 999999.5 ¦ .25 ¦ 1e308 ¦ 3. ¦ 1.1 ¦ -0.0
float ::= <real> ¦ (<float> <floatop> <number>) ¦ (<int> / <int>) ¦ float(<digits>) ¦ float(<int>) ¦ -<float>
floatop ::= + ¦ - ¦ * ¦ / ¦ // ¦ %
number ::= <int> ¦ <float>
literal ::= "" ¦ "a" ¦ "abc" ¦ "a,b,,c" ¦ " a b  c " ¦ "Hello wORLD" ¦ "aXbXa" ¦ "é漢😀" ¦ "ßǆİ" ¦ "a\nb\r\n\n" ¦ "\t\x00\x7f"
  'q"\'' ¦ "\xff\xc3" ¦ r"\n\"" ¦ "\101\a\v" ¦ "12" ¦ "it's 1st_x-y" ¦ "\xc2\xa0x\xc2\x85" ¦ "true" ¦ '''a'b''' ¦ "\d"
part ::= "" ¦ "a" ¦ "," ¦ " " ¦ "X" ¦ "bc" ¦ "é" ¦ "\n" ¦ "ab " ¦ "\xc3"
str ::= <literal> ¦ <literal> ¦ (<str> + <str>) ¦ (<str> * <small>) ¦ <str>[<slice>] ¦ <str>[<small>] ¦ str(<any>)
  repr(<any>) ¦ type(<any>) ¦ chr(<int>) ¦ <str>.<case>() ¦ <str>.<strip>() ¦ <str>.<strip>(<part>)
  <str>.replace(<part>, <part>) ¦ <str>.replace(<part>, <part>, <small>) ¦ <part>.join(<words>)
  ("<verb>" % <any>) ¦ ("<verb>" % <number>) ¦ ("<verb>|<verb>" % (<any>, <number>)) ¦ ("%(a)s<verb>" % <dict>)
  "<field> <field>".format(<any>, <any>, k=<any>)
case ::= lower ¦ upper ¦ title ¦ capitalize
strip ::= strip ¦ lstrip ¦ rstrip
verb ::= %s ¦ %s ¦ %r ¦ %d ¦ %i ¦ %o ¦ %x ¦ %X ¦ %e ¦ %f ¦ %g ¦ %E ¦ %G ¦ %F ¦ %c ¦ %% ¦ %5d ¦ % ¦ x
field ::= {} ¦ {} ¦ {0} ¦ {1} ¦ {k} ¦ {!r} ¦ {k!s} ¦ {{}} ¦ {0:} ¦ {:d} ¦ {01} ¦ { ¦ } ¦ {k!r:} ¦ {-1}
slice ::= <bound>: ¦ :<bound> ¦ <bound>:<bound> ¦ <bound>:<bound>:<bound> ¦ ::-1
words ::= <str>.<split>() ¦ <str>.<split>(<part>) ¦ <str>.<split>(<part>, <small>) ¦ <str>.<split>(None, <small>)
  <str>.splitlines() ¦ <str>.splitlines(True) ¦ <str>.partition(<part>) ¦ <str>.rpartition(<part>) ¦ dir(<any>)
  list(<str>.elems()) ¦ list(<str>.codepoints())
split ::= split ¦ rsplit
range ::= range(<small>) ¦ range(<small>, <small>) ¦ range(<small>, <small>, <small>) ¦ <range>[<slice>]
list ::= [3, 1, 2, 1] ¦ [] ¦ [<any>, <any>] ¦ <words> ¦ list(<iterable>) ¦ (<list> + <list>) ¦ (<small> * <list>)
  <list>[<slice>] ¦ sorted(<iterable>) ¦ sorted(<iterable>, key=<key>, reverse=<bool>) ¦ reversed(<iterable>)
  sorted(<iterable>, <key>) ¦ zip(<iterable>, <iterable>) ¦ enumerate(<iterable>) ¦ enumerate(<iterable>, <small>)
  [[x, <any>] for x in <iterable> if x] ¦ [x for x, _ in <dict>.items()] ¦ <dict>.keys() ¦ <dict>.values()
  list(<str>.elem_ords()) ¦ list(<str>.codepoint_ords()) ¦ [(x, y) for x in <range> for y in <tuple>]
key ::= str ¦ len ¦ repr ¦ lambda x: 0 ¦ None
tuple ::= (1, "a") ¦ () ¦ (<any>,) ¦ tuple(<iterable>) ¦ (<tuple> + <tuple>) ¦ (<tuple> * <small>) ¦ <tuple>[<slice>]
dict ::= {"b": 1, "a": [2]} ¦ {} ¦ {<scalar>: <any>, <scalar>: 1} ¦ dict(<dict>, z=<any>) ¦ dict(<list>)
  {x: 1 for x in <iterable>} ¦ dict(**<mapping>) ¦ dict(<mapping>)
set ::= set([2, 1, 3]) ¦ set(<iterable>) ¦ (<set> | <set>) ¦ (<set> & <set>) ¦ (<set> ^ <set>) ¦ <set>.union(<iterable>)
mapping ::= <dict> ¦ struct.make(b=<any>, a=1) ¦ struct.encode(<dict>) ¦ fields()
sized ::= <list> ¦ <str> ¦ <tuple> ¦ <mapping> ¦ <set> ¦ <range> ¦ items()
iterable ::= <list> ¦ <list> ¦ <tuple> ¦ <mapping> ¦ <set> ¦ <range> ¦ items()
compare ::= == ¦ != ¦ < ¦ <= ¦ > ¦ >=
test ::= isalnum ¦ isalpha ¦ isdigit ¦ islower ¦ isupper ¦ isspace ¦ istitle
bool ::= True ¦ False ¦ (not <bool>) ¦ bool(<any>) ¦ (<any> == <any>) ¦ (<number> <compare> <number>)
  (<str> <compare> <str>) ¦ (<list> <compare> <list>) ¦ (<bool> <compare> <bool>) ¦ (<any> <compare> <any>)
  (<scalar> in <dict>) ¦ (<part> not in <str>) ¦ (<number> in <range>) ¦ (<any> in <list>) ¦ (<any> in <set>)
  <str>.<test>() ¦ <str>.startswith(<part>) ¦ <str>.endswith((<part>, <part>)) ¦ <str>.endswith(<part>, <bound>, <bound>)
  any(<iterable>) ¦ all(<iterable>) ¦ hasattr(<any>, "a") ¦ (<range> == <range>) ¦ (<set> <compare> <set>)
scalar ::= <small> ¦ <real> ¦ <literal> ¦ None ¦ True
any ::= <scalar> ¦ <int> ¦ <float> ¦ <str> ¦ <bool> ¦ <list> ¦ <tuple> ¦ <mapping> ¦ <set> ¦ <range> ¦ (<any> or <any>)
  (<any> if <bool> else <any>) ¦ <mapping>["a"] ¦ <list>[<small>] ¦ <dict>.get(<scalar>, <any>) ¦ min(<iterable>)
  max(<iterable>, key=<key>) ¦ getattr(<mapping>, "a", <any>) ¦ call(*<iterable>, **<mapping>)
top ::= <int> ¦ <float> ¦ <str> ¦ <str> ¦ <bool> ¦ <list> ¦ <tuple> ¦ <dict> ¦ <set> ¦ <any> ¦ <change>
  <builtin>(<any>) ¦ <builtin>(<any>, <any>) ¦ <builtin>() ¦ (<any> <intop> <any>)
builtin ::= all ¦ bool ¦ chr ¦ dict ¦ enumerate ¦ float ¦ hash ¦ int ¦ len ¦ list ¦ max ¦ ord ¦ reversed ¦ set ¦ str ¦ zip
change ::= [(x.<listcall>, x) for x in [<list>]] ¦ [(x.<dictcall>, x) for x in [<dict>]]
listcall ::= append(<any>) ¦ clear() ¦ extend(<iterable>) ¦ extend(x) ¦ insert(<small>, 9) ¦ pop() ¦ pop(<small>) ¦ remove(1)
dictcall ::= clear() ¦ pop("a") ¦ pop(<scalar>, 0) ¦ popitem() ¦ setdefault(<scalar>) ¦ setdefault("a", 0) ¦ items()
  update(<mapping>, k=1) ¦ update(<list>) ¦ update(None) ¦ update(x)
name ::= p ¦ q ¦ r
value ::= <name> ¦ <small> ¦ (<value> + <value>) ¦ len(log) ¦ (<value> * 2 % 7) ¦ (lambda z=<name>: z + <name>)()
statement ::= log.append(<value>) ¦ <name> = <value> ¦ <name> += <value> ¦ p, q = q, <value> ¦ [p, (q, r)] = [r, (p, q)]
  log += [<value>] ¦ log[-1] = <value> ¦ log[0] -= 1 ¦ <statement>⏎<statement> ¦ if <value> > 1: log.append(p); q = 0
  if <value> % 2:⏎<statement>⏎elif <value>:⏎<statement>⏎else:⏎<statement>⏎end
  for <name> in range(3):⏎<statement>⏎if <value> > 2: <jump>⏎<statement>⏎end
  while len(log) < 6:⏎log.append(0)⏎<statement>⏎end ¦ log.append([<name> for <name> in range(<value> % 3)])
  def f(p, q=<value>, *rest, r=2, **more):⏎log.append([p, q, r, rest, more])⏎return <value>⏎end⏎<name> = f(<arguments>)
  def g():⏎p = 5⏎def h(): return p + <value>⏎p = 6⏎return h⏎end⏎log.append(g()())
jump ::= break ¦ continue
arguments ::= 1 ¦ 1, 2, 3 ¦ q=1, p=2 ¦ 1, r=3, s=4 ¦ *[1, 2], **{"r": 0} ¦ p, z=q,
""")

MODULES = LANGUAGE | grammar(r"""
atom ::= a ¦ b ¦ X ¦ . ¦ é ¦ \d ¦ \w ¦ \s ¦ \W ¦ \S ¦ \pL ¦ \p{Lu} ¦ \P{^Han} ¦ \. ¦ \x61 ¦ \x{e9} ¦ \141 ¦ \n ¦ , ¦ { ¦ } ¦ ] ¦ -
  \Qa.\E ¦ [<member>] ¦ [<member><member>] ¦ [^<member><member>] ¦ (<regexp>) ¦ (?:<regexp>) ¦ (?P<n><regexp>)
  (?i:<regexp>) ¦ \< ¦ \_ ¦ \/ ¦ # ¦ <atom> ¦ \1 ¦ \e
member ::= a ¦ a-c ¦ A-Z ¦ \d ¦ \W ¦ \s ¦ [:alpha:] ¦ [:^digit:] ¦ - ¦ ] ¦ [ ¦ && ¦ ~~ ¦ ^ ¦ \] ¦ é ¦ \pL ¦ . ¦ +-- ¦ \w-
repeat ::= * ¦ + ¦ ? ¦ *? ¦ +? ¦ ?? ¦ {2} ¦ {0,1} ¦ {1,} ¦ {1,2}? ¦ {,2} ¦ {0} ¦ {01}
anchor ::= ^ ¦ $ ¦ \b ¦ \B ¦ \A ¦ \z ¦ (?i) ¦ (?m) ¦ (?s) ¦ (?U) ¦ (?i-s) ¦ ()
regexp ::= <atom> ¦ <atom><repeat> ¦ <atom><repeat> ¦ <regexp><regexp> ¦ <regexp><regexp> ¦ <regexp>|<regexp>
  <anchor><regexp> ¦ <regexp><anchor> ¦ <regexp>|
replacement ::= "-" ¦ "[$0]" ¦ "$1|$2" ¦ "${1}x$1x" ¦ "$n${n}$$" ¦ "$ ${" ¦ lambda s: s.upper() + "$1"
octet ::= 0 ¦ 1 ¦ 10 ¦ 127 ¦ 255 ¦ 192 ¦ 168 ¦ 33 ¦ 7 ¦ 01 ¦ 256
group ::= 0 ¦ 0 ¦ 0 ¦ 1 ¦ ffff ¦ 0DB8 ¦ a
address ::= <octet>.<octet>.<octet>.<octet> ¦ <group>::<group> ¦ ::<group>:1.2.3.<octet> ¦ <group>:<group>::
  <group>:<group>:<group>:<group>:<group>:<group>:<group>:<group>
prefix ::= 0 ¦ 8 ¦ 19 ¦ 32 ¦ 33 ¦ 64 ¦ 100 ¦ 128 ¦ 024
piece ::= a ¦ B.c ¦ %2F ¦ %c3%a9 ¦ é ¦ a b ¦ + ¦ : ¦ @ ¦ ! ¦ * ¦ ( ¦ [ ¦ ; ¦ = ¦ & ¦ ~ ¦ / ¦ .. ¦ ? ¦ % ¦ <piece><piece>
scheme ::= https:// ¦ https:// ¦ Git+SSH:// ¦ // ¦ x: ¦ x:/ ¦
user ::= ¦ ¦ u@ ¦ u:<piece>@ ¦ <piece>:@
host ::= example.com ¦ H:80 ¦ [::1]:443 ¦ [<address>] ¦ h: ¦ <piece> ¦
tail ::= ¦ /<piece> ¦ /<piece>/<piece> ¦ ?<piece> ¦ /<piece>?<piece>#<piece> ¦ #<piece>
tree ::= <scalar> ¦ <edge> ¦ [<tree>, <tree>] ¦ [] ¦ {} ¦ <table> ¦ [<table>, <table>] ¦ fields() ¦ items() ¦ (<tree>,)
table ::= {"k": <tree>} ¦ {"z": <tree>, <literal>: <tree>, "B": <tree>} ¦ struct.make(y=<tree>, x="<&>")
toml ::= a = <tomlvalue> ¦ b.c = <tomlvalue> ¦ 'q r' = <tomlvalue> # c ¦ [t] ¦ [t.u] ¦ [[l]] ¦ [[l.m]] ¦ z = <tomlvalue>
tomlvalue ::= 1_000 ¦ 0xff ¦ -0.0 ¦ 1e3 ¦ +inf ¦ true ¦ 'x\\y' ¦ \"\\u00e9\\t\" ¦ '''\nx\n''' ¦ [<tomlvalue>, <tomlvalue>,]
  {y = <tomlvalue>, x.w = 1} ¦ []
json ::= 1 ¦ -0 ¦ 1.50 ¦ 1E400 ¦ 12345678901234567890123 ¦ null ¦ "\u00e9\/" ¦ "\ud83d\ude00" ¦ "\ud800" ¦ "" ¦ 1e-400
  [<json>, <json>] ¦ {"b": <json>, "a": <json>} ¦ {"a": <json>, "a": 2} ¦ {} ¦ 0.1e1 ¦ true
exact ::= sqrt ¦ exp ¦ log ¦ sin ¦ cos ¦ tan ¦ asin ¦ acos ¦ atan ¦ ceil ¦ floor ¦ round ¦ fabs ¦ degrees ¦ radians
rough ::= sinh ¦ cosh ¦ tanh ¦ asinh ¦ acosh ¦ atanh ¦ gamma
binary ::= pow ¦ pow ¦ log ¦ hypot ¦ atan2 ¦ mod ¦ remainder ¦ copysign
angle ::= <small> ¦ (<small> / 7) ¦ (<angle> * 1.37) ¦ (<angle> + 0.1) ¦ math.pi ¦ math.e ¦ 1000 ¦ float("inf") ¦ -0.0
option ::= ¦ , url=True ¦ , raw=True ¦ , url=True, raw=True ¦ , strict=True
encoded ::= "YQ==" ¦ "YQ" ¦ "YR==" ¦ "-_8=" ¦ "+/8=" ¦ "YW\nJj" ¦ "YQ==YQ==" ¦ "Y" ¦ "" ¦ "YQ=" ¦ "YQ=\n=" ¦ "Y Q=="
check ::= min(<scalar>) ¦ max(<tree>) ¦ min_len(<small>) ¦ max_len(<number>) ¦ not_null() ¦ one_not_null()
  one_not_null(["k", "z"]) ¦ one_of(<list>) ¦ one_of(<scalar>, <scalar>) ¦ one_of(<tree>)
top ::= regexp.match(r"<regexp>", <str>) ¦ regexp.replace(r"<regexp>", <str>, <replacement>)
  regexp.replace(r"<regexp>", "aXb, é.{1}\nab-]", <replacement>) ¦ regexp.replace(r"<regexp>", "baab AB", <replacement>)
  [(a.string(), a.is_ipv4(), a.is_ipv6()) for a in [ip.parse_addr("<address>")]]
  [(a.string(), n.string(), n.addr().string()) for a, n in [ip.parse_cidr("<address>/<prefix>")]]
  parts(url.parse("<scheme><user><host><tail>")) ¦ parts(url.parse("<scheme><user><host><tail>"))
  [url.path_segment_encode(<str>), url.query_param_value_encode("<piece>")]
  [url.path_segment_decode("<piece>"), url.query_param_value_decode("<piece>")]
  url.query_params_decode("<piece>=<piece>&<piece>") ¦ url.query_params_encode({<literal>: <words>, "k": ["<piece>"]})
  toml.encode(<table>) ¦ toml.encode(<table>, indent=<small>) ¦ toml.decode("<toml>\n<toml>\n<toml>")
  json.encode(<tree>) ¦ json.encode(<table>, indent=<small>, escape_html=<bool>) ¦ json.decode(r'<json>')
  yaml.encode(<tree>) ¦ yaml.decode(yaml.encode(<table>)) ¦ yaml.decode(<str>) ¦ struct.decode(struct.encode(<dict>))
  math.<exact>(<angle>) ¦ math.<binary>(<angle>, <angle>) ¦ str(math.<rough>(<angle>))
  base64.encode(<str><option>) ¦ base64.decode(<encoded><option>) ¦ [md5.sum(<str>), sha256.sum(<str>)]
  assert.<check>.check(<tree>) ¦ assert.equals(<tree>, <tree>) ¦ struct.bind(call, <any>)(1, k=2)
""")

PRELUDE = (
    loads("assert base64 ip json math md5 regexp sha256 struct toml url yaml")
    + """#@ def fields():
b: 1
a: [x, {c: 2.5}]
#@ end
---
#@ def items():
- 2
- [1]
#@ end
#@ def call(*args, **named): return args, named
#@ def parts(u):
#@   return u.string(), u.hostname(), u.without_user().string(), u.user and (u.user.name, u.user.password)
#@ end
#@ def shown(x): return [repr(x), x if type(x) in ("string", "float") else None]
#@ def attempt(f):
#@   result, error = assert.try_to(lambda: shown(f()))
#@   return {"result": result} if result else {"error": error}
#@ end
"""
)


def batch(expression: Callable[[], str], dice: Dice) -> Case:
    attempts = dice.some(lambda: f"--- #@ attempt(lambda: {expression()})", 12, 12)
    return Case({"t.yml": PRELUDE + text(attempts)}, is_batch=True)


def expressions(dice: Dice) -> Case:
    return batch(lambda: dice.expand(LANGUAGE, "<top>", 5), dice)


def modules(dice: Dice) -> Case:
    return batch(lambda: dice.expand(MODULES, "<top>", 5), dice)


def statements(dice: Dice) -> Case:
    body = ["p, q, r, log = 1, 2, 3, [0]", *dice.some(lambda: dice.expand(LANGUAGE, "<statement>"), 2, 5)]
    if dice.one_in(2):
        body = ["def main():", *body, "return [p, q, r, log]", "end", "result = main()"]
    else:
        body.append("result = [p, q, r, log]")
    code = text(body).replace("⏎", "\n")
    return Case({"code.star": code, "t.yml": '#@ load("code.star", "result")\n--- #@ repr(result)\n'})
