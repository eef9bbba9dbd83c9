//! YAML templates: attaches comments to nodes, and puts code and nodes in the order written.
//!
//! A subtree that no comment touches becomes one directive, which hands out the parsed node without copying it.

use std::cell::OnceCell;

use overprint_starlark::{Error, Operands, Result};
use overprint_yaml::{Item, Node, Pos, Stream, deeper};

use super::comment::{Instruction, Meaning, is_template_comment, is_unknown_comment};
use super::{Assembler, NodeStep, Role, Step, text};
use crate::File;
use crate::annotation::Name;

/// Each node that is not constant becomes a directive, also in every copy that an alias makes.
const MAX_COPIED_NODES: usize = 20_000;

/// Gives the annotation that decides the file's role, and the first unknown comment.
pub(super) fn assemble(
    assembler: &mut Assembler,
    stream: &Stream<'_>,
    file: &File,
) -> Result<(Option<Name>, Option<Pos>)> {
    let comments = stream.comments.iter().filter(|comment| is_template_comment(comment));
    let mut instructions = comments.map(Instruction::of).collect::<Result<Vec<_>>>()?;
    instructions.sort_by_key(|instruction| instruction.pos);
    let mut walk = Walk {
        assembler,
        stream,
        file,
        lines: OnceCell::new(),
        unread: &instructions,
        value_lines: Vec::new(),
        node_count: 1,
        file_role: None,
    };
    let documents: Vec<_> = stream.documents.iter().map(|document| (&Node::Null, document)).collect();
    walk.siblings(Role::Document, &documents, Surroundings { next_line: u32::MAX, has_templated_strings: false }, 0)?;
    walk.leftovers()?;
    walk.refuse_aliased_values()?;
    Ok((walk.file_role, stream.comments.iter().find(|comment| is_unknown_comment(comment)).map(|comment| comment.pos)))
}

struct Walk<'a> {
    assembler: &'a mut Assembler,
    stream: &'a Stream<'a>,
    file: &'a File,
    lines: OnceCell<Vec<&'a str>>,
    unread: &'a [Instruction<'a>],
    value_lines: Vec<u32>,
    node_count: u32,
    file_role: Option<Name>,
}

#[derive(Clone, Copy)]
struct Surroundings {
    /// Where the first node after this subtree starts.
    next_line: u32,
    has_templated_strings: bool,
}

/// What a node's comments ask for once the node is open.
#[derive(Default)]
struct Attached<'a> {
    value: Option<Instruction<'a>>,
    closes_block: bool,
    templates_strings: bool,
}

impl<'a> Walk<'a> {
    fn siblings(&mut self, role: Role, nodes: &[(&Node, &Item)], around: Surroundings, parent: u32) -> Result<()> {
        let mut opened = Vec::with_capacity(nodes.len());
        // Entries that `<<` copied from further up have earlier positions, and take no comments.
        let mut next_lines = vec![around.next_line; nodes.len()];
        let mut latest = Pos::default();
        let in_order = nodes.iter().enumerate().filter(|(_, (_, item))| {
            item.pos >= latest && {
                latest = item.pos;
                true
            }
        });
        let mut previous = None;
        for (place, (_, item)) in in_order {
            if let Some(previous) = previous.replace(place) {
                next_lines[previous] = item.pos.line;
            }
        }
        for (place, ((key, item), next_line)) in nodes.iter().zip(next_lines).enumerate() {
            let is_implicit = role == Role::Document && place == 0 && self.stream.starts_implicitly;
            opened.push(deeper(|| self.node(role, key, item, Surroundings { next_line, ..around }, is_implicit))?);
        }
        for place in opened {
            if let Step::Open(step) = &mut self.assembler.steps[place] {
                step.parent_span = parent..self.node_count;
            }
        }
        Ok(())
    }

    /// Gives the place of the step that opens the node.
    fn node(
        &mut self,
        role: Role,
        key: &Node,
        item: &Item,
        mut around: Surroundings,
        is_implicit: bool,
    ) -> Result<usize> {
        let line = item.pos.line;
        let first_child = item.value.children().find(|child| child.pos >= item.pos);
        let is_last_on_line = first_child.map_or(around.next_line, |child| child.pos.line) > line;
        let own = if is_implicit {
            0
        } else {
            self.unread.partition_point(|next| next.pos.line < line + u32::from(is_last_on_line))
        };
        let (own, later) = self.unread.split_at(own);
        self.unread = later;
        let attached = self.instructions(own, Some((role, line)))?;
        around.has_templated_strings |= attached.templates_strings;

        let templated =
            |node: &Node| node.as_text().filter(|text| around.has_templated_strings && text::has_code(text)).cloned();
        if let Some(key) = templated(key) {
            self.text(&key, item.pos, Step::TextAsKey)?;
        }
        let (templated_value, is_constant) = (templated(&item.value), self.is_constant(item, around));
        let children: Vec<_> = match &item.value {
            _ if is_constant => Vec::new(),
            Node::Map(map) => map.iter().map(|entry| (&entry.key, &entry.item)).collect(),
            value => value.children().map(|child| (&Node::Null, child)).collect(),
        };
        let child_role = if item.value.as_map().is_some() { Role::MapItem } else { Role::ArrayItem };
        let (place, number) = (self.assembler.steps.len(), self.node_count);
        self.node_count += 1;
        if self.node_count as usize > self.file.source().len() + MAX_COPIED_NODES {
            return Err(Error::syntax(
                format!("aliases copy more than the limit of {MAX_COPIED_NODES} templated nodes"),
                item.pos,
            ));
        }
        let step = NodeStep {
            role,
            key: key.clone(),
            item: if is_constant { item.clone() } else { Item::new(Node::Null, item.pos) },
            children: (!children.is_empty()).then_some((child_role, children.len())),
            span: number..self.node_count,
            parent_span: 0..0,
        };
        self.assembler.step(Step::Open(Box::new(step)), item.pos);

        if let Some(value) = attached.value {
            self.value(item, value)?;
        } else if let Some(text) = templated_value {
            let start = self.start_of_string(item);
            let lines = start.line..=start.line + memchr::memchr_iter(b'\n', text.trim_ascii_end()).count() as u32;
            self.assembler.templated_strings.push((lines, item.pos));
            self.text(&text, start, Step::TextAsValue)?;
        } else if !children.is_empty() {
            self.siblings(child_role, &children, around, number)?;
            if let Step::Open(step) = &mut self.assembler.steps[place] {
                step.span.end = self.node_count;
            }
        }
        if attached.closes_block {
            self.assembler.source.code(b"end", item.pos);
        }
        Ok(place)
    }

    fn is_constant(&self, item: &Item, around: Surroundings) -> bool {
        if !item.value.is_collection() {
            return true;
        }
        let is_touched = self.unread.first().is_some_and(|next| next.pos.line <= item.last_line());
        let has_repeats = |node: &Node| node.as_map().is_some_and(|map| map.first_repeat().is_some());
        let has_code = |node: &Node| node.as_text().is_some_and(|text| text::has_code(text));
        !(is_touched
            || (self.stream.has_repeated_keys && holds(&item.value, &has_repeats))
            || (around.has_templated_strings && holds(&item.value, &has_code)))
    }

    /// Emits the code and then the annotations among a node's comments.
    fn instructions(&mut self, own: &[Instruction<'a>], node: Option<(Role, u32)>) -> Result<Attached<'a>> {
        let mut attached = Attached::default();
        for instruction in own {
            let is_inline = node.is_some_and(|(_, line)| line == instruction.pos.line);
            match instruction.meaning {
                Meaning::Annotation(_) => {}
                Meaning::Value => attached.value = Some(*instruction),
                Meaning::Unnamed if is_inline => attached.value = Some(*instruction),
                Meaning::Code | Meaning::Unnamed if attached.closes_block => {
                    return Err(Error::syntax("no code may stand between `/end` and its node", instruction.pos)
                        .with_help("move this line up, or close the block with a separate `#@ end`"));
                }
                Meaning::Code | Meaning::Unnamed => {
                    let opener = instruction.without_end_suffix();
                    attached.closes_block = opener.is_some();
                    self.assembler
                        .source
                        .code(opener.as_deref().unwrap_or(instruction.code).as_bytes(), instruction.code_pos);
                }
            }
        }
        for instruction in own.iter().filter(|instruction| matches!(instruction.meaning, Meaning::Annotation(_))) {
            let name = instruction.annotation();
            attached.templates_strings |= name == Some(Name::TextTemplated);
            if let (Some(name @ (Name::DataValues | Name::DataValuesSchema)), Some((role, _))) = (name, node) {
                if role != Role::Document {
                    return Err(Error::syntax(format!("@{} belongs on a document", name.spelling()), instruction.pos)
                        .with_help("put a `---` on the line after it"));
                }
                self.file_role = self.file_role.filter(|role| *role == Name::DataValuesSchema).or(Some(name));
            }
            let step = Step::Annotate(name, instruction.pos);
            self.assembler.step_with(step, Operands::Arguments, instruction.code.as_bytes(), instruction.code_pos);
        }
        Ok(attached)
    }

    fn value(&mut self, item: &Item, value: Instruction<'_>) -> Result<()> {
        if !item.value.is_null() {
            return Err(Error::syntax("this node has both a YAML value and a computed one", item.pos)
                .with_label(value.pos, "computed here")
                .with_help("remove one of them; code that should run before a node goes on a line of its own"));
        }
        self.value_lines.push(item.pos.line);
        self.assembler.step_with(Step::SetValue, Operands::Value, value.code.as_bytes(), value.code_pos);
        Ok(())
    }

    fn text(&mut self, text: &[u8], start: Pos, end: Step) -> Result<()> {
        self.assembler.step(Step::StartText, start);
        text::assemble(self.assembler, text, start)?;
        self.assembler.step(end, start);
        Ok(())
    }

    /// A block scalar starts on the line after its key.
    fn start_of_string(&self, item: &Item) -> Pos {
        let lines = self.lines.get_or_init(|| {
            crate::diagnostic::lines(std::str::from_utf8(self.file.source()).unwrap_or_default()).collect()
        });
        let line = lines.get(item.pos.line as usize - 1).copied().unwrap_or_default();
        if text::has_code(line.as_bytes()) {
            item.pos
        } else {
            Pos { line: item.pos.line + 1, column: item.pos.column + 2, ..item.pos }
        }
    }

    fn leftovers(&mut self) -> Result<()> {
        if let Some(last) = self.unread.last()
            && self.instructions(self.unread, None)?.closes_block
        {
            self.assembler.source.code(b"end", last.pos);
        }
        Ok(())
    }

    fn refuse_aliased_values(&mut self) -> Result<()> {
        self.value_lines.sort_unstable();
        for (alias, lines) in &self.stream.aliases {
            let next = self.value_lines.get(self.value_lines.partition_point(|line| line < lines.start()));
            if let Some(line) = next.filter(|line| lines.contains(line)) {
                return Err(Error::syntax("an alias cannot copy a value that `#@` computes", *alias)
                    .with_label(Pos { line: *line, column: 1, ..*alias }, "computed here")
                    .with_help("put the shared YAML in a function, and call it in both places"));
            }
        }
        Ok(())
    }
}

/// Whether a node, or any key or value in it, passes a test.
fn holds(node: &Node, test: &dyn Fn(&Node) -> bool) -> bool {
    test(node)
        || node.as_map().is_some_and(|map| map.iter().any(|entry| test(&entry.key)))
        || (node.is_collection() && deeper(|| node.children().any(|child| holds(&child.value, test))))
}
