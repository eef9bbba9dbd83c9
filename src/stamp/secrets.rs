//! Keeps a Secret's values out of messages, which far more people can read.

use std::cmp::Reverse;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use overprint_yaml::Node;

use super::json::{entries, plain_text, text_at, to_json};

const HIDDEN: &str = "<hidden>";

/// The values of some Secrets, in each spelling that a message may quote.
#[derive(Clone, Debug, Default)]
pub struct Secrets(Vec<String>);

impl Secrets {
    pub fn is_secret(object: &Node) -> bool {
        text_at(object, &["kind"]) == "Secret" && text_at(object, &["apiVersion"]) == "v1"
    }

    /// Notes the object's values, if it is a Secret.
    pub fn add(&mut self, object: &Node) {
        if !Self::is_secret(object) {
            return;
        }
        for (_, value) in entries(object.get("data")).chain(entries(object.get("stringData"))) {
            let text = plain_text(value).into_owned();
            let decoded = STANDARD.decode(&text).ok().and_then(|bytes| String::from_utf8(bytes).ok());
            for spelling in [Some(STANDARD.encode(&text)), Some(text), decoded].into_iter().flatten() {
                let quoted = [to_json(&spelling.as_str().into()), format!("{spelling:?}")];
                self.0.extend(quoted.map(|quoted| quoted[1..quoted.len() - 1].to_owned()));
                self.0.push(spelling.trim().into());
            }
        }
        self.0.retain(|spelling| !spelling.is_empty());
        self.0.sort_by(|a, b| (Reverse(a.len()), a).cmp(&(Reverse(b.len()), b)));
        self.0.dedup();
    }

    /// Replaces each value that stands in the message on its own. A value such as `1` is in many words by chance.
    pub fn hide(&self, mut message: String) -> String {
        const UNMISTAKABLE_LENGTH: usize = 6;
        for secret in &self.0 {
            let mut hidden = String::new();
            let mut copied = 0;
            for (start, _) in message.match_indices(secret.as_str()) {
                let end = start + secret.len();
                let in_word = message[..start].ends_with(char::is_alphanumeric)
                    || message[end..].starts_with(char::is_alphanumeric);
                if !in_word || secret.len() >= UNMISTAKABLE_LENGTH {
                    hidden.extend([&message[copied..start], HIDDEN]);
                    copied = end;
                }
            }
            message = hidden + &message[copied..];
        }
        message
    }

    /// The preview of a value: hidden as a whole if any of it is secret, since a preview is cut and indented.
    pub(super) fn hide_preview(&self, value: &Node, preview: String) -> String {
        if self.0.is_empty() {
            return preview;
        }
        let json = to_json(value);
        if self.hide(json.clone()) == json { preview } else { format!("{HIDDEN}\n") }
    }
}
