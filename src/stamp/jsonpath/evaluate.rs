//! Applies segments to a node. Errors name types and places, never values, which may be secret.

use std::cmp::Ordering;

use overprint_yaml::Node;

use super::{Comparison, Operand, Segment};
use crate::stamp::json::{entries, items};

/// Unions and descents multiply, so a short path can ask for any amount of work.
const MAX_VISITS: usize = 1_000_000;

pub(super) fn results<'a>(segments: &[Segment], root: &'a Node) -> Result<Vec<&'a Node>, String> {
    Walk { visits: 0 }.follow(segments, vec![root])
}

struct Walk {
    visits: usize,
}

impl Walk {
    fn follow<'a>(&mut self, segments: &[Segment], mut nodes: Vec<&'a Node>) -> Result<Vec<&'a Node>, String> {
        for segment in segments {
            let mut found = Vec::new();
            for node in nodes {
                let before = found.len();
                self.select(segment, node, &mut found)?;
                self.visits += 1 + found.len() - before;
                if self.visits > MAX_VISITS {
                    return Err(format!("the path visits more than {MAX_VISITS} values"));
                }
            }
            nodes = found;
        }
        Ok(nodes)
    }

    fn select<'a>(&mut self, segment: &Segment, node: &'a Node, found: &mut Vec<&'a Node>) -> Result<(), String> {
        match (segment, node) {
            (Segment::Field(name), _) => found.extend(node.get(name)),
            (Segment::Children, _) => found.extend(children(node)),
            (Segment::Descendants, _) => {
                let mut pending = vec![node];
                while let Some(next) = pending.pop() {
                    let first_child = pending.len();
                    pending.extend(children(next));
                    pending[first_child..].reverse();
                    found.extend((pending.len() > first_child).then_some(next));
                }
            }
            (Segment::Union(choices), _) => {
                for choice in choices {
                    found.extend(self.follow(choice, vec![node])?);
                }
            }
            (_, Node::Null) => {}
            (Segment::Index(index), Node::Seq(list)) => {
                let item = place(*index, list.len()).and_then(|place| list.get(place));
                found.push(&item.ok_or_else(|| out_of_bounds(*index, list.len()))?.value);
            }
            (Segment::Slice { start, end, step }, Node::Seq(list)) => {
                let bound = |index: Option<i64>, default| {
                    index.map_or(Ok(default), |at| place(at, list.len()).ok_or_else(|| out_of_bounds(at, list.len())))
                };
                let slice = list.get(bound(*start, 0)?..bound(*end, list.len())?);
                let slice = slice.ok_or("the starting index is greater than the ending index")?;
                found.extend(slice.iter().step_by(*step).map(|item| &item.value));
            }
            (Segment::Filter { left, test }, Node::Seq(_)) => {
                for item in items(Some(node)) {
                    if self.passes(item, left, test.as_ref())? {
                        found.push(item);
                    }
                }
            }
            _ => return Err(format!("{} is not array or slice", node.type_name())),
        }
        Ok(())
    }

    fn passes(&mut self, item: &Node, left: &Operand, test: Option<&(Comparison, Operand)>) -> Result<bool, String> {
        let left = self.values(left, item)?;
        let Some((comparison, right)) = test else { return Ok(!left.is_empty()) };
        match (&left[..], &self.values(right, item)?[..]) {
            ([], _) | (_, []) => Ok(false),
            ([left], [right]) => compare(left, *comparison, right),
            _ => Err("can only compare one element at a time".into()),
        }
    }

    fn values<'a>(&mut self, operand: &'a Operand, item: &'a Node) -> Result<Vec<&'a Node>, String> {
        match operand {
            Operand::Literal(value) => Ok(vec![value]),
            Operand::Path(segments) => self.follow(segments, vec![item]),
        }
    }
}

fn children(node: &Node) -> impl Iterator<Item = &Node> {
    items(Some(node)).chain(entries(Some(node)).map(|(_, value)| value))
}

/// A place from 0 to `length`. A negative index counts from the end.
fn place(index: i64, length: usize) -> Option<usize> {
    let distance = usize::try_from(index.unsigned_abs()).ok().filter(|distance| *distance <= length)?;
    Some(if index < 0 { length - distance } else { distance })
}

fn out_of_bounds(index: i64, length: usize) -> String {
    format!("array index out of bounds: index {index}, length {length}")
}

fn compare(left: &Node, comparison: Comparison, right: &Node) -> Result<bool, String> {
    let order = match (left, right) {
        (Node::Str(left), Node::Str(right)) => left.cmp(right),
        (Node::Int(left), Node::Int(right)) => left.cmp(right),
        (Node::Float(left), Node::Float(right)) => left.partial_cmp(right).unwrap_or(Ordering::Less),
        (Node::Bool(left), Node::Bool(right)) if matches!(comparison, Comparison::Equal | Comparison::NotEqual) => {
            left.cmp(right)
        }
        _ => return Err(format!("incompatible types for comparison: {} and {}", left.type_name(), right.type_name())),
    };
    Ok(match comparison {
        Comparison::Equal => order.is_eq(),
        Comparison::NotEqual => order.is_ne(),
        Comparison::Less => order.is_lt(),
        Comparison::LessOrEqual => order.is_le(),
        Comparison::Greater => order.is_gt(),
        Comparison::GreaterOrEqual => order.is_ge(),
    })
}
