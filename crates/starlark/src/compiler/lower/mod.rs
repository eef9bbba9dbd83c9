//! From the resolved tree to instructions. This file keeps the books: registers, labels, fuel and positions.

mod expression;
mod statement;

use foldhash::HashMap;
use overprint_yaml::Pos;

use super::ast::{Scope, Stmt};
use super::code::{Body, Op, Register, Span, Target};

/// Memory is checked as fuel is spent, so a long run of statements pays in parts.
const MAX_FUEL_AHEAD: u32 = 256;

/// The first `given` variables have values from the start.
pub(super) fn lower(statements: Vec<Stmt>, scope: &Scope, given: usize) -> Body {
    let variable_count = scope.variable_count as Register;
    let mut lowering = Lowering {
        body: Body { variable_count, register_count: variable_count, ..Body::default() },
        is_assigned: (0..scope.variable_count).map(|slot| slot < given).collect(),
        cells: scope.captures.iter().map(|capture| capture.inner).zip(0..).collect(),
        next_temporary: variable_count,
        ..Lowering::default()
    };
    for slot in &scope.shared {
        let cell = lowering.cells.len() as u32;
        if *lowering.cells.entry(*slot).or_insert(cell) == cell {
            lowering.body.shared.push(*slot as Register);
            lowering.body.checked.extend((*slot >= given).then_some(*slot as Register));
        }
    }
    lowering.block(statements);
    lowering.emit(Op::Return { value: None });
    let Lowering { mut body, labels, .. } = lowering;
    body.ops.iter_mut().filter_map(Op::target_mut).for_each(|target| *target = labels[*target as usize]);
    body.checked.sort_unstable();
    body.checked.dedup();
    body.ops.shrink_to_fit();
    body.positions.shrink_to_fit();
    body
}

/// Stands for a target until the body is complete.
type Label = u32;

#[derive(Default)]
struct Lowering {
    body: Body,
    /// Of what is being lowered.
    pos: Pos,
    labels: Vec<Target>,
    /// Where `continue` and `break` go, for each open loop.
    loops: Vec<[Label; 2]>,
    /// The cell of each variable that has one.
    cells: HashMap<usize, u32>,
    /// Whether each variable is sure to have a value here, and the order in which they got one.
    is_assigned: Vec<bool>,
    assigned: Vec<usize>,
    next_temporary: Register,
    /// The last `Spend`, if every way here leads through it.
    open_payment: Option<usize>,
}

impl Lowering {
    fn emit(&mut self, mut op: Op) {
        if op.target_mut().is_some() {
            self.open_payment = None;
        }
        self.body.ops.push(op);
        self.body.positions.push(self.pos);
    }

    fn emit_at(&mut self, pos: Pos, op: Op) {
        self.at(pos, |this| this.emit(op));
    }

    fn at<T>(&mut self, pos: Pos, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.pos;
        self.pos = pos.or(outer);
        let result = lower(self);
        self.pos = outer;
        result
    }

    fn spend(&mut self, more: u32) {
        match self.open_payment.map(|place| &mut self.body.ops[place]) {
            Some(Op::Spend { fuel }) if fuel.saturating_add(more) <= MAX_FUEL_AHEAD => *fuel += more,
            _ => {
                self.emit(Op::Spend { fuel: more });
                self.open_payment = Some(self.body.ops.len() - 1);
            }
        }
    }

    fn label(&mut self) -> Label {
        self.labels.push(0);
        (self.labels.len() - 1) as Label
    }

    fn place(&mut self, label: Label) {
        self.labels[label as usize] = self.body.ops.len() as Target;
        self.open_payment = None;
    }

    /// They are free again when the enclosing `with_temporaries` ends.
    fn temporaries(&mut self, count: usize) -> Span {
        let span = Span { first: self.next_temporary, count: count as u32 };
        self.next_temporary += span.count;
        self.body.register_count = self.body.register_count.max(self.next_temporary);
        span
    }

    fn temporary(&mut self) -> Register {
        self.temporaries(1).first
    }

    fn with_temporaries(&mut self, lower: impl FnOnce(&mut Self)) {
        let first_free = self.next_temporary;
        overprint_yaml::deeper(|| lower(self));
        self.next_temporary = first_free;
    }

    fn note_assigned(&mut self, slot: usize) {
        if !std::mem::replace(&mut self.is_assigned[slot], true) {
            self.assigned.push(slot);
        }
    }

    /// For code that may not run, so that what it assigns does not count afterwards.
    fn perhaps(&mut self, lower: impl FnOnce(&mut Self)) {
        let known = self.assigned.len();
        lower(self);
        self.assigned.drain(known..).for_each(|slot| self.is_assigned[slot] = false);
    }
}
