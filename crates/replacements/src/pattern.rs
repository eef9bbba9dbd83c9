//! Regular expressions, with a bound on the memory that a list of replacements may hold in them.

use regex_lite::{Regex, RegexBuilder};

use crate::budget::Budget;
use crate::error::Problem;

/// The library does not tell an expression's size, so each is charged the first of these that it fits.
const SIZES: [usize; 3] = [1 << 10, 1 << 13, 1 << 16];
const TOTAL_SIZE: usize = 16 << 20;

/// Whether the text has regular-expression syntax other than dots, which plain names have too.
pub(crate) fn has_operators(text: &str) -> bool {
    text.contains(['^', '$', '*', '+', '?', '(', ')', '[', ']', '{', '}', '|', '\\'])
}

#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    regex: Regex,
    size: usize,
}

impl Pattern {
    pub fn is_found_in(&self, text: &str, budget: &Budget) -> Result<bool, Problem> {
        budget.work(text.len().saturating_mul(self.size / SIZES[0]))?;
        Ok(self.regex.is_match(text))
    }
}

#[derive(Default)]
pub(crate) struct Patterns {
    size: usize,
}

impl Patterns {
    pub fn compile(&mut self, expression: &str) -> Result<Pattern, String> {
        let mut complaint = String::new();
        for size in SIZES {
            match RegexBuilder::new(expression).size_limit(size).build() {
                Ok(regex) => {
                    self.size += size;
                    return Ok(Pattern { regex, size });
                }
                Err(error) => complaint = error.to_string(),
            }
        }
        Err(complaint)
    }

    pub fn check_size(&self) -> Result<(), String> {
        if self.size > TOTAL_SIZE {
            return Err(format!("the regular expressions take more than the limit of {} MiB", TOTAL_SIZE >> 20));
        }
        Ok(())
    }
}
