//! Compiled patterns, and searches whose cost is known.
//!
//! The lazy DFA is stepped here, not by its library, since only that tells how far past a match a search has read.
//! Fuel pays for the worst that the pattern can do with each byte, so it does not depend on what is cached.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use foldhash::HashMap;
use overprint_starlark::{Budget, Error, ErrorKind, Result};
use regex_automata::hybrid::dfa::{self, DFA};
use regex_automata::nfa::thompson;
use regex_automata::nfa::thompson::pikevm::{self, PikeVM};
use regex_automata::util::captures::Captures;
use regex_automata::{Anchored, Input};
use regex_syntax::hir::{Hir, HirKind};

use super::syntax::{Translation, translate};

/// One pattern may take this share of a render's memory, and so may all that are kept.
const SHARE_OF_MEMORY: usize = 6;
const MAX_SIZE: usize = 32 << 20;
const DFA_CACHE_SIZE: usize = 64 << 10;
const FOLDING_COST: usize = 500_000;

thread_local! {
    static COMPILED: Patterns = Patterns::default();
}

/// Patterns by their text. When it is full it starts afresh.
#[derive(Default)]
pub(crate) struct Patterns {
    by_text: RefCell<HashMap<Vec<u8>, Rc<Pattern>>>,
    size: Cell<usize>,
    /// Setting up its tables takes longer than compiling a usual pattern.
    compiler: OnceCell<Box<thompson::Compiler>>,
}

impl Patterns {
    /// A render pays for compiling a pattern once, whether or not an earlier render has left it to this thread.
    pub(super) fn get(&self, budget: &Budget, text: &[u8]) -> Result<Rc<Pattern>> {
        budget.scan(256 + text.len())?;
        let limit = (budget.limits().memory / SHARE_OF_MEMORY).min(MAX_SIZE);
        self.find_or(text, limit, || {
            let before = budget.fuel_spent();
            let compile = || Pattern::compile(budget, self.compiler(limit), text, limit);
            let pattern = COMPILED.with(|all| all.find_or(text, limit, compile))?;
            budget.spend(pattern.compile_cost - (budget.fuel_spent() - before) as usize)?;
            Ok(pattern)
        })
    }

    fn compiler(&self, limit: usize) -> &thompson::Compiler {
        self.compiler.get_or_init(|| {
            let mut compiler = Box::new(thompson::Compiler::new());
            compiler.configure(thompson::Config::new().utf8(false).nfa_size_limit(Some(limit / 2)));
            compiler
        })
    }

    fn find_or(&self, text: &[u8], limit: usize, make: impl FnOnce() -> Result<Rc<Pattern>>) -> Result<Rc<Pattern>> {
        let mut patterns = self.by_text.borrow_mut();
        if let Some(pattern) = patterns.get(text).filter(|pattern| pattern.limit == limit) {
            return Ok(pattern.clone());
        }
        let pattern = make()?;
        if self.size.get() + pattern.size > limit {
            patterns.clear();
            self.size.set(0);
        }
        self.size.update(|size| size + pattern.size);
        patterns.insert(text.into(), pattern.clone());
        Ok(pattern)
    }
}

pub(super) struct Pattern {
    pub groups: Vec<String>,
    dfa: DFA,
    vm: PikeVM,
    caches: RefCell<(dfa::Cache, Option<pikevm::Cache>)>,
    /// How many places in the pattern a search can be at.
    width: usize,
    pub size: usize,
    limit: usize,
    compile_cost: usize,
}

impl Pattern {
    fn compile(budget: &Budget, compiler: &thompson::Compiler, text: &[u8], limit: usize) -> Result<Rc<Self>> {
        let before = budget.fuel_spent();
        let invalid = |problem: &str| {
            Error::new(format!("error parsing regexp: {problem}")).with_subject(String::from_utf8_lossy(text))
        };
        let too_large = || {
            let message = format!("the regular expression is larger than its limit of {} KiB compiled", limit >> 10);
            Error::of_kind(ErrorKind::LimitExceeded, message)
        };
        if text.len() > limit / 256 {
            return Err(too_large());
        }
        budget.spend(4000 + 200 * text.len())?;
        let Translation { pattern, groups, wide_classes, ignores_case } =
            translate(str::from_utf8(text).map_err(|_| invalid("invalid UTF-8"))?).map_err(invalid)?;
        if wide_classes > limit / 8192 {
            return Err(too_large());
        }
        // Ignoring case visits every character of a class, and `[\D]` has a million.
        let folded_classes = if ignores_case { wide_classes } else { 0 };
        budget.spend(10_000 * wide_classes + FOLDING_COST * folded_classes)?;
        // Anchored after this prefix, a match starts between characters. It is group 1.
        let mut parser = regex_syntax::ParserBuilder::new().utf8(false).build();
        let hir = parser.parse(&format!("(?s:.)*?({pattern})")).map_err(|error| {
            invalid(&match error {
                regex_syntax::Error::Parse(error) => error.kind().to_string(),
                regex_syntax::Error::Translate(error) => error.kind().to_string(),
                _ => "invalid syntax".into(),
            })
        })?;
        let nfa = compiler.build_from_hir(&hir).map_err(|_| too_large())?;
        let slots = nfa.states().len() * nfa.group_info().slot_len() * 2 * size_of::<usize>();
        let size = 2 * nfa.memory_usage() + slots + DFA_CACHE_SIZE;
        if size > limit {
            return Err(too_large());
        }
        budget.spend(2 * nfa.memory_usage() + slots / 16)?;
        let config = dfa::Config::new().cache_capacity(DFA_CACHE_SIZE).skip_cache_capacity_check(true);
        let dfa = DFA::builder().configure(config).build_from_nfa(nfa.clone()).map_err(|_| too_large())?;
        let vm = PikeVM::new_from_nfa(nfa).map_err(|_| too_large())?;
        let caches = RefCell::new((dfa.create_cache(), None));
        let compile_cost = (budget.fuel_spent() - before) as usize;
        Ok(Rc::new(Self { groups, dfa, vm, caches, width: width(&hir), size, limit, compile_cost }))
    }

    /// Where the first match from `start` on ends. With `any_end`, the search stops once it knows that there is one.
    pub fn end_of_match(&self, budget: &Budget, text: &[u8], start: usize, any_end: bool) -> Result<Option<usize>> {
        let cache = &mut self.caches.borrow_mut().0;
        let gave_up = || Error::new("the regular expression cannot be run");
        let input = Input::new(text).range(start..).anchored(Anchored::Yes);
        let cost = 16 + self.width;
        budget.spend(2 * cost)?;
        let mut state = self.dfa.start_state_forward(cache, &input).map_err(|_| gave_up())?;
        let mut end = None;
        for (place, byte) in text.iter().enumerate().skip(start) {
            budget.spend(cost)?;
            state = self.dfa.next_state(cache, state, *byte).map_err(|_| gave_up())?;
            if state.is_match() {
                end = Some(place);
            }
            if state.is_dead() || (any_end && end.is_some()) {
                return Ok(end);
            }
        }
        state = self.dfa.next_eoi_state(cache, state).map_err(|_| gave_up())?;
        Ok(if state.is_match() { Some(text.len()) } else { end })
    }

    /// The groups of the first match from `start` on, numbered one higher than in the pattern.
    pub fn find(&self, budget: &Budget, text: &[u8], start: usize) -> Result<Option<Captures>> {
        let Some(end) = self.end_of_match(budget, text, start, false)? else { return Ok(None) };
        budget.spend((end - start + 1).saturating_mul(self.width * (2 + self.groups.len() / 8)))?;
        let mut captures = self.vm.create_captures();
        let input = Input::new(text).range(start..end).anchored(Anchored::Yes);
        self.vm.search(self.caches.borrow_mut().1.get_or_insert_with(|| self.vm.create_cache()), &input, &mut captures);
        Ok(Some(captures))
    }
}

fn width(hir: &Hir) -> usize {
    match hir.kind() {
        HirKind::Literal(literal) => literal.0.len(),
        HirKind::Repetition(repeat) => {
            (width(&repeat.sub) + 1).saturating_mul(repeat.max.unwrap_or(repeat.min).max(1) as usize)
        }
        HirKind::Capture(group) => width(&group.sub) + 2,
        HirKind::Concat(parts) | HirKind::Alternation(parts) => parts.iter().map(width).sum(),
        HirKind::Empty | HirKind::Class(_) | HirKind::Look(_) => 1,
    }
}
