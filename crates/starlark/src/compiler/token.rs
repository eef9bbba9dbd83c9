//! Tokens, and how each is spelled.

use num_bigint::BigInt;
use overprint_yaml::Text;

use super::Operands;
use super::ast::BinaryOp;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token {
    Name(Text),
    Int(i64),
    BigInt(Box<BigInt>),
    Float(f64),
    Str(Text),
    /// A keyword or punctuation other than an arithmetic operator.
    Symbol(Symbol),
    Operator(BinaryOp),
    /// `+=` and its kin.
    Update(BinaryOp),
    Directive(u32, Operands),
    Newline,
    EndOfFile,
}

macro_rules! symbols {
    ($($name:ident $spelling:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Symbol { $($name),* }

        impl Symbol {
            pub fn spelled(text: &[u8]) -> Option<Self> {
                match text { $($spelling => Some(Self::$name),)* _ => None }
            }

            pub fn spelling(self) -> std::borrow::Cow<'static, str> {
                String::from_utf8_lossy(match self { $(Self::$name => $spelling),* })
            }
        }
    };
}

symbols! {
    And b"and" Break b"break" Continue b"continue" Def b"def" Elif b"elif" Else b"else" End b"end" For b"for"
    If b"if" In b"in" Lambda b"lambda" Load b"load" Not b"not" Or b"or" Pass b"pass" Return b"return"
    While b"while"
    Assign b"=" Colon b":" Comma b"," Dot b"." Semicolon b";" StarStar b"**" Tilde b"~"
    Equal b"==" NotEqual b"!=" Less b"<" LessOrEqual b"<=" Greater b">" GreaterOrEqual b">="
    OpenParen b"(" CloseParen b")" OpenBracket b"[" CloseBracket b"]" OpenBrace b"{" CloseBrace b"}"
}

/// Python's other keywords, which Starlark keeps from being names.
pub(super) fn is_reserved(word: &[u8]) -> bool {
    matches!(
        word,
        b"as"
            | b"class"
            | b"del"
            | b"except"
            | b"finally"
            | b"from"
            | b"global"
            | b"import"
            | b"is"
            | b"nonlocal"
            | b"raise"
            | b"try"
            | b"with"
            | b"yield"
    )
}

impl Token {
    pub fn describe(&self) -> String {
        match self {
            Self::Name(name) => format!("`{name}`"),
            Self::Int(_) | Self::BigInt(_) | Self::Float(_) => "a number".into(),
            Self::Str(_) => "a string".into(),
            Self::Symbol(symbol) => format!("`{}`", symbol.spelling()),
            Self::Operator(op) => format!("`{}`", op.spelling()),
            Self::Update(op) => format!("`{}=`", op.spelling()),
            Self::Directive(..) => "template content".into(),
            Self::Newline => "the end of the line".into(),
            Self::EndOfFile => "the end of the file".into(),
        }
    }
}
