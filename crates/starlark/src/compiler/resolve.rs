//! Replaces each name by the slot that holds it, so that no name is looked up while code runs.
//!
//! A function's variables are those that it assigns anywhere. At the top level a name means a global only once an
//! earlier line has assigned it, which lets a file use a builtin and then shadow it.

use foldhash::{HashMap, HashSet};
use overprint_yaml::{Pos, Text, deeper};

use super::ast::{
    Arguments, Capture, Clause, Comprehension, Definition, Expr, ExprKind, Global, Scope, Stmt, StmtKind,
};
use crate::{Error, Result, builtins};

pub(super) fn resolve(body: &mut [Stmt]) -> Result<(Scope, Vec<Global>)> {
    let mut resolver = Resolver { functions: vec![FunctionScope::default()], ..Resolver::default() };
    each_assigned(body, &mut |name, is_loaded| resolver.declare_global(name, is_loaded));
    resolver.block(body)?;
    Ok((resolver.functions.pop().unwrap_or_default().found, resolver.globals))
}

#[derive(Default)]
struct Resolver {
    globals: Vec<Global>,
    global_slots: HashMap<Text, usize>,
    assigned_so_far: HashSet<usize>,
    /// The top level, and then each function that is being resolved.
    functions: Vec<FunctionScope>,
}

#[derive(Default)]
struct FunctionScope {
    /// The function's own variables, and then those of each open comprehension.
    blocks: Vec<HashMap<Text, usize>>,
    open_loops: usize,
    found: Scope,
}

impl FunctionScope {
    fn declare(&mut self, name: &Text) -> bool {
        let Some(block) = self.blocks.last_mut().filter(|block| !block.contains_key(name)) else { return false };
        block.insert(name.clone(), self.found.variable_count);
        self.found.variable_count += 1;
        true
    }
}

/// Visits each name that these statements assign, and tells whether `load` does.
fn each_assigned(body: &[Stmt], visit: &mut dyn FnMut(&Text, bool)) {
    for statement in body {
        match &statement.kind {
            StmtKind::Assign { target, .. } | StmtKind::Update { target, .. } => {
                each_name(target, &mut |name| visit(name, false));
            }
            StmtKind::For { target, body, .. } => {
                each_name(target, &mut |name| visit(name, false));
                each_assigned(body, visit);
            }
            StmtKind::While { body, .. } => each_assigned(body, visit),
            StmtKind::If { branches, otherwise } => {
                branches.iter().for_each(|(_, body)| each_assigned(body, visit));
                each_assigned(otherwise, visit);
            }
            StmtKind::Load { names, .. } => {
                names.iter().for_each(|(target, _)| each_name(target, &mut |name| visit(name, true)));
            }
            _ => {}
        }
    }
}

fn each_name(target: &Expr, visit: &mut dyn FnMut(&Text)) {
    match &target.kind {
        ExprKind::Name(name) => visit(name),
        ExprKind::Tuple(targets) | ExprKind::List(targets) => targets.iter().for_each(|inner| each_name(inner, visit)),
        _ => {}
    }
}

impl Resolver {
    fn scope(&mut self) -> &mut FunctionScope {
        let innermost = self.functions.len() - 1;
        &mut self.functions[innermost]
    }

    fn declare_global(&mut self, name: &Text, is_loaded: bool) {
        let slot = *self.global_slots.entry(name.clone()).or_insert(self.globals.len());
        if slot == self.globals.len() {
            self.globals.push(Global { name: name.clone(), is_exported: false });
        }
        self.globals[slot].is_exported |= !is_loaded && !name.starts_with(b"_");
    }

    fn block(&mut self, body: &mut [Stmt]) -> Result<()> {
        deeper(|| body.iter_mut().try_for_each(|statement| self.statement(statement)))
    }

    fn loop_body(&mut self, body: &mut [Stmt]) -> Result<()> {
        self.scope().open_loops += 1;
        self.block(body)?;
        self.scope().open_loops -= 1;
        Ok(())
    }

    fn statement(&mut self, statement: &mut Stmt) -> Result<()> {
        let in_function = self.functions.len() > 1;
        let misplaced = |message| Err(Error::syntax(message, statement.pos));
        match &mut statement.kind {
            StmtKind::Expr(value) => self.expr(value),
            StmtKind::Update { target: Expr { kind: ExprKind::Tuple(_) | ExprKind::List(_), .. }, .. } => {
                misplaced("only one variable can be updated at a time")
            }
            StmtKind::Assign { target, value } | StmtKind::Update { target, value, .. } => {
                self.expr(value)?;
                self.target(target)
            }
            StmtKind::If { branches, otherwise } => {
                for (condition, body) in branches {
                    self.expr(condition)?;
                    self.block(body)?;
                }
                self.block(otherwise)
            }
            StmtKind::For { target, iterable, body } => {
                self.expr(iterable)?;
                self.target(target)?;
                self.loop_body(body)
            }
            StmtKind::While { condition, body } => {
                self.expr(condition)?;
                self.loop_body(body)
            }
            StmtKind::Return(_) if !in_function => misplaced("`return` is only allowed in a function"),
            StmtKind::Return(value) => value.iter_mut().try_for_each(|value| self.expr(value)),
            StmtKind::Break | StmtKind::Continue if self.scope().open_loops == 0 => {
                misplaced("`break` and `continue` are only allowed in a loop")
            }
            StmtKind::Break | StmtKind::Continue => Ok(()),
            StmtKind::Load { .. } if in_function => misplaced("`load` is not allowed in a function"),
            StmtKind::Load { names, .. } => names.iter_mut().try_for_each(|(target, _)| self.target(target)),
            StmtKind::Directive { arguments, .. } => {
                self.scope().found.has_directives = true;
                self.arguments(arguments)
            }
        }
    }

    fn target(&mut self, target: &mut Expr) -> Result<()> {
        match &mut target.kind {
            ExprKind::Name(name) => {
                if self.scope().blocks.is_empty() {
                    self.assigned_so_far.extend(self.global_slots.get(name));
                }
                self.expr(target)
            }
            ExprKind::Tuple(targets) | ExprKind::List(targets) => {
                targets.iter_mut().try_for_each(|inner| self.target(inner))
            }
            ExprKind::Index(_) | ExprKind::Attribute(..) => self.expr(target),
            _ => Err(Error::syntax("this cannot be assigned to", target.pos)),
        }
    }

    fn all<'a>(&mut self, exprs: impl IntoIterator<Item = &'a mut Expr>) -> Result<()> {
        deeper(|| exprs.into_iter().try_for_each(|expr| self.expr(expr)))
    }

    fn expr(&mut self, expr: &mut Expr) -> Result<()> {
        match &mut expr.kind {
            ExprKind::Name(name) => self.lookup(name, expr.pos).map(|kind| expr.kind = kind),
            ExprKind::List(items) | ExprKind::Tuple(items) | ExprKind::And(items) | ExprKind::Or(items) => {
                self.all(items)
            }
            ExprKind::Dict(pairs) => self.all(pairs.iter_mut().flat_map(|(key, value)| [key, value])),
            ExprKind::Comprehension(comprehension) => self.comprehension(comprehension),
            ExprKind::Unary(_, operand) | ExprKind::Attribute(operand, _) => self.all([&mut **operand]),
            ExprKind::Chain(first, links) => {
                self.expr(first)?;
                self.all(links.iter_mut().map(|link| &mut link.operand))
            }
            ExprKind::Compare(_, operands) | ExprKind::In { operands, .. } | ExprKind::Index(operands) => {
                self.all(operands.iter_mut())
            }
            ExprKind::Conditional(parts) => self.all(parts.iter_mut()),
            ExprKind::Slice(parts) => self.all(parts.iter_mut()),
            ExprKind::Call(callee, arguments) => self.all([&mut **callee]).and_then(|()| self.arguments(arguments)),
            ExprKind::MethodCall(call) => {
                self.all([&mut call.receiver]).and_then(|()| self.arguments(&mut call.arguments))
            }
            ExprKind::Function(definition) => self.function(definition),
            _ => Ok(()),
        }
    }

    fn arguments(&mut self, arguments: &mut Arguments) -> Result<()> {
        let Arguments { positional, named, spread, spread_named } = arguments;
        if named.len() > 1 {
            let mut seen = HashSet::default();
            if let Some((name, value)) = named.iter().find(|(name, _)| !seen.insert(name)) {
                return Err(Error::syntax(format!("argument `{name}` is given twice"), value.pos));
            }
        }
        let spreads = [spread, spread_named].into_iter().flatten().map(|value| &mut **value);
        self.all(positional.iter_mut().chain(named.iter_mut().map(|(_, value)| value)).chain(spreads))
    }

    fn comprehension(&mut self, comprehension: &mut Comprehension) -> Result<()> {
        if let Some(Clause::For { iterable, .. }) = comprehension.clauses.first_mut() {
            self.all([iterable])?;
        }
        self.scope().blocks.push(HashMap::default());
        for clause in &comprehension.clauses {
            if let Clause::For { target, .. } = clause {
                each_name(target, &mut |name| _ = self.scope().declare(name));
            }
        }
        for (place, clause) in comprehension.clauses.iter_mut().enumerate() {
            match clause {
                Clause::For { target, .. } if place == 0 => self.target(target)?,
                Clause::For { target, iterable } => self.target(target).and_then(|()| self.all([iterable]))?,
                Clause::If(condition) => self.all([condition])?,
            }
        }
        self.all(comprehension.key.iter_mut().chain([&mut comprehension.value]))?;
        self.scope().blocks.pop();
        Ok(())
    }

    fn function(&mut self, definition: &mut Definition) -> Result<()> {
        let Definition { signature, defaults, body, .. } = definition;
        self.all(defaults)?;
        let mut scope = FunctionScope { blocks: vec![HashMap::default()], ..FunctionScope::default() };
        let parameters = signature.parameters.iter().map(|parameter| &parameter.name);
        if let Some(name) =
            parameters.chain(&signature.rest).chain(&signature.named_rest).find(|name| !scope.declare(name))
        {
            return Err(Error::syntax(format!("parameter `{name}` is declared twice"), signature.pos));
        }
        each_assigned(body, &mut |name, _| _ = scope.declare(name));
        self.functions.push(scope);
        self.block(body)?;
        definition.scope = self.functions.pop().unwrap_or_default().found;
        Ok(())
    }

    fn lookup(&mut self, name: &Text, pos: Pos) -> Result<ExprKind> {
        if let Some(slot) = self.local(self.functions.len() - 1, name) {
            return Ok(ExprKind::Local(slot, name.clone()));
        }
        let sees_later_globals = !self.scope().blocks.is_empty();
        match self.global_slots.get(name) {
            Some(slot) if sees_later_globals || self.assigned_so_far.contains(slot) => Ok(ExprKind::Global(*slot)),
            _ => match name.as_bytes() {
                b"None" => Ok(ExprKind::None),
                b"True" => Ok(ExprKind::Bool(true)),
                b"False" => Ok(ExprKind::Bool(false)),
                _ => builtins::global(name).map(ExprKind::Builtin).ok_or_else(|| self.undefined(name, pos)),
            },
        }
    }

    /// The slot of a variable in the function at `level`, capturing it from the enclosing functions if need be.
    fn local(&mut self, level: usize, name: &Text) -> Option<usize> {
        if let Some(slot) = self.functions[level].blocks.iter().rev().find_map(|block| block.get(name)) {
            return Some(*slot);
        }
        let outer = self.local(level.checked_sub(1)?, name)?;
        self.functions[level - 1].found.shared.push(outer);
        let scope = &mut self.functions[level];
        let inner = scope.found.variable_count;
        scope.found.variable_count += 1;
        scope.found.captures.push(Capture { outer, inner });
        scope.blocks.first_mut()?.insert(name.clone(), inner);
        Some(inner)
    }

    fn undefined(&self, name: &Text, pos: Pos) -> Error {
        let mut error = Error::syntax(format!("undefined: {name}"), pos);
        if self.global_slots.contains_key(name) {
            return error.with_help("it is assigned only further down");
        }
        if matches!(name.as_bytes(), b"null" | b"nil") {
            return error.with_help("did you mean `None`?");
        }
        let locals = self.functions.iter().flat_map(|scope| &scope.blocks).flat_map(HashMap::keys);
        let mut names: Vec<_> = locals.chain(self.global_slots.keys()).filter_map(Text::as_str).collect();
        names.sort_unstable();
        names.extend(builtins::global_names().chain(["None", "True", "False"]));
        error = error.suggesting(&name.to_str_lossy(), names);
        error
    }
}
