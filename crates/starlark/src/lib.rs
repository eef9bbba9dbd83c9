//! The Starlark dialect of ytt, with budgets.
