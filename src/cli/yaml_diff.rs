//! The difference between two trees, as YAML lines that start with `-`, `+` or a space.
//!
//! Only the changed fields are shown, under their ancestors, so equal changes to different objects read the same.

use overprint_yaml::{Node, to_yaml};
use similar::{Algorithm, ChangeTag, DiffTag, TextDiff, capture_diff_slices};

use crate::stamp::{items, to_json};

/// How many unchanged lines of a text stand on each side of a changed one.
const CONTEXT: usize = 2;

/// Nothing if the trees are equal. Null stands for a tree that is absent.
pub fn lines(before: &Node, after: &Node) -> Vec<String> {
    let mut diff = Diff::default();
    diff.children(before, after, 0);
    diff.0
}

#[derive(Default)]
struct Diff(Vec<String>);

impl Diff {
    fn line(&mut self, mark: char, indent: usize, text: &str) {
        self.0.push(format!("{mark} {:indent$}{text}", ""));
    }

    fn whole(&mut self, mark: char, indent: usize, node: &Node) {
        to_yaml(node).lines().for_each(|text| self.line(mark, indent, text));
    }

    fn children(&mut self, before: &Node, after: &Node, indent: usize) {
        match (before, after) {
            _ if before == after => {}
            (Node::Map(old), Node::Map(new)) => {
                let added = new.iter().filter(|entry| old.position(&entry.key).is_none());
                for key in old.iter().chain(added).map(|entry| &entry.key) {
                    let [old, new] = [old, new].map(|map| map.position(key).map(|place| &map[place].item.value));
                    self.entry(key, old, new, indent);
                }
            }
            (Node::Seq(_), Node::Seq(_)) => self.list(before, after, indent),
            _ => {
                let sides = [('-', before), ('+', after)].into_iter().filter(|(_, node)| !node.is_null());
                sides.for_each(|(mark, node)| self.whole(mark, indent, node));
            }
        }
    }

    fn entry(&mut self, key: &Node, before: Option<&Node>, after: Option<&Node>, indent: usize) {
        let heading = || format!("{}:", to_yaml(key).trim_end());
        let is_filled = |node| items(node).next().is_some();
        match (before, after) {
            _ if before == after => {}
            (Some(old @ Node::Map(_)), Some(new @ Node::Map(_))) => {
                self.line(' ', indent, &heading());
                self.children(old, new, indent + 2);
            }
            (Some(old), Some(new)) if is_filled(before) && is_filled(after) => {
                self.line(' ', indent, &heading());
                self.list(old, new, indent);
            }
            (Some(Node::Str(old)), Some(Node::Str(new))) if is_text(old) && is_text(new) => {
                self.line(' ', indent, &format!("{} |", heading()));
                self.text(&old.to_str_lossy(), &new.to_str_lossy(), indent + 2);
            }
            _ => {
                for (mark, value) in [('-', before), ('+', after)] {
                    value
                        .into_iter()
                        .for_each(|value| self.whole(mark, indent, &Node::map([(key.clone(), value.clone())])));
                }
            }
        }
    }

    /// Items are paired by name or else by content, and those left over by position.
    fn list(&mut self, before: &Node, after: &Node, indent: usize) {
        let [old, new] = [before, after].map(|list| items(Some(list)).collect::<Vec<_>>());
        let identity = |item: &&Node| to_json(item.get("name").unwrap_or(item));
        let [old_ids, new_ids] = [&old, &new].map(|list| list.iter().map(identity).collect::<Vec<_>>());
        for operation in capture_diff_slices(Algorithm::Myers, &old_ids, &new_ids) {
            let (tag, olds, news) = operation.as_tag_tuple();
            let is_unnamed_map = |item: &&Node| item.as_map().is_some() && item.get("name").is_none();
            let (first, olds, news) = (news.start, &old[olds], &new[news]);
            if tag == DiffTag::Equal || (olds.len() == news.len() && olds.iter().chain(news).all(is_unnamed_map)) {
                (first..).zip(olds.iter().zip(news)).for_each(|(index, (old, new))| self.item(index, old, new, indent));
                continue;
            }
            for (mark, items) in [('-', olds), ('+', news)] {
                items.iter().for_each(|item| self.whole(mark, indent, &Node::seq([(*item).clone()])));
            }
        }
    }

    fn item(&mut self, index: usize, before: &Node, after: &Node, indent: usize) {
        if before == after {
            return;
        }
        match after.get("name") {
            Some(name) => self.whole(' ', indent, &Node::seq([Node::map([("name", name.clone())])])),
            None => self.line(' ', indent, &format!("- # item {index}")),
        }
        self.children(before, after, indent + 2);
    }

    fn text(&mut self, before: &str, after: &str, indent: usize) {
        let diff = TextDiff::from_lines(before, after);
        for (number, hunk) in diff.grouped_ops(CONTEXT).iter().enumerate() {
            if number > 0 {
                self.line(' ', indent, "...");
            }
            for change in hunk.iter().flat_map(|operation| diff.iter_changes(operation)) {
                let mark = match change.tag() {
                    ChangeTag::Equal => ' ',
                    ChangeTag::Delete => '-',
                    ChangeTag::Insert => '+',
                };
                self.line(mark, indent, change.value().trim_end_matches('\n'));
            }
        }
    }
}

fn is_text(string: &[u8]) -> bool {
    string.trim_ascii_end().contains(&b'\n')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn diff(before: &str, after: &str) -> String {
        let [before, after] = [before, after].map(|text| yaml_serde::from_str(text).unwrap());
        lines(&before, &after).join("\n")
    }

    #[test]
    fn only_changed_fields_are_shown_under_their_ancestors() {
        let before = "{a: 1, spec: {gone: x, containers: [{name: log}, {name: web, image: old, args: [p, q]}]}}";
        let after = "{a: 1, spec: {containers: [{name: web, image: new, args: [p, r, q]}], added: {}}}";
        let expected = "  spec:
-   gone: x
    containers:
-   - name: log
    - name: web
-     image: old
+     image: new
      args:
+     - r
+   added: {}";
        assert_eq!(diff(before, after), expected);
    }

    #[test]
    fn unnamed_items_are_paired_by_position() {
        assert_eq!(
            diff("l: [{a: 1}, {a: 2, b: 2}]", "l: [{a: 1}, {a: 3, b: 2}]"),
            "  l:\n  - # item 1\n-   a: 2\n+   a: 3"
        );
    }

    #[test]
    fn text_is_compared_line_by_line() {
        let changed = diff(r#"t: "1\n2\n3\n4\n5\n""#, r#"t: "1\n2\n3\n4\nfive\n""#);
        assert_eq!(changed, "  t: |\n    3\n    4\n-   5\n+   five");
    }

    #[test]
    fn an_absent_tree_shows_all_of_the_other() {
        assert_eq!(diff("null", "a: [1]"), "+ a:\n+ - 1");
    }
}
