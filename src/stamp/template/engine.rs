//! Runs a template's layers: the body's tags, then ytt, then replacements.

use std::fmt;

use overprint_replacements::{Edit, Replacements, Run};
use overprint_yaml::{FileId, Item, Node, Pos};

use super::{Layer, LayerKind, Origin, Rendered};
use crate::api::TemplateBody;
use crate::stamp::context::Context;
use crate::stamp::interpolate::Pattern;

/// The files that ytt does not read are numbered from here, by their place among the layers.
const FIRST_OWN_FILE: u32 = 1 << 30;

#[derive(Clone, Debug, Default)]
pub struct RenderOptions {
    /// Record what each overlay and replacement does.
    pub trace: bool,
}

#[derive(Debug, Default)]
pub struct Trace {
    pub replacements: Vec<Edit>,
}

/// It displays as one line, which holds no value from the context or from an object.
#[derive(Clone, Debug)]
pub struct RenderError {
    message: String,
    /// The layer, and the line in it or 0.
    pub place: Option<(Origin, u32)>,
}

impl RenderError {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), place: None }
    }

    pub(super) fn at(layer: &Layer, line: u32, problem: impl fmt::Display) -> Self {
        let origin = &layer.origin;
        let message = match line {
            0 => format!("{origin}: {problem}"),
            _ => format!("{origin}:{line}: {problem}"),
        };
        Self { message, place: Some((origin.clone(), line)) }
    }

    /// For a terminal: with the lines concerned, and perhaps with values.
    pub fn detail(&self) -> String {
        self.message.clone()
    }

    /// Whether a larger budget might have done.
    pub fn is_over_budget(&self) -> bool {
        false
    }
}

impl fmt::Display for RenderError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for RenderError {}

pub(super) struct Engine {
    body: Option<Pattern>,
    /// Each list with the index of its layer.
    replacements: Vec<(usize, Replacements)>,
    /// The `sourceValue`s that hold tags.
    source_values: Vec<Pattern>,
}

impl Engine {
    pub fn compile(body: &TemplateBody, layers: &[Layer]) -> Result<Self, RenderError> {
        let mut engine = Self { body: None, replacements: Vec::new(), source_values: Vec::new() };
        for (index, layer) in layers.iter().enumerate() {
            let start = Pos { file: FileId(FIRST_OWN_FILE + index as u32), ..Pos::default() };
            match (&layer.origin, layer.kind) {
                (Origin::Body, _) => {
                    let pattern = body.template.as_ref().map(Pattern::new).transpose();
                    engine.body = pattern.map_err(|error| RenderError::at(layer, 0, error))?;
                }
                (Origin::Replacements, _) => {
                    let list = Node::seq(body.replacements.iter().cloned());
                    engine.add_replacements(index, layer, &Item::new(list, start))?;
                }
                (_, LayerKind::Replacements) => {
                    let documents = overprint_yaml::parse(&layer.content, start.file);
                    for document in documents.map_err(|error| RenderError::at(layer, error.pos.line, error.message))? {
                        engine.add_replacements(index, layer, &document)?;
                    }
                }
                _ => return Err(RenderError::at(layer, 0, "this build has no ytt engine yet")),
            }
        }
        Ok(engine)
    }

    fn add_replacements(&mut self, index: usize, layer: &Layer, document: &Item) -> Result<(), RenderError> {
        let list = Replacements::compile(document).map_err(|error| RenderError::at(layer, error.pos().line, error))?;
        for Item { value, pos, .. } in list.source_values() {
            let pattern = Pattern::new(value).map_err(|error| RenderError::at(layer, pos.line, error.cause))?;
            self.source_values.extend(pattern.has_tags().then_some(pattern));
        }
        self.replacements.push((index, list));
        Ok(())
    }

    pub fn layer_index(&self, file: FileId) -> Option<usize> {
        file.0.checked_sub(FIRST_OWN_FILE).map(|index| index as usize)
    }

    pub fn render(
        &self,
        layers: &[Layer],
        context: &Context,
        options: &RenderOptions,
    ) -> Result<Rendered, RenderError> {
        let base = self.body.as_ref().map(|body| body.fill(context)).transpose();
        let base = base.map_err(|error| RenderError::new(error.to_string()))?;
        let mut objects: Vec<Item> = base.into_iter().map(Item::from).collect();
        let mut trace = Trace::default();
        if !self.replacements.is_empty() {
            trace.replacements = self.replace(&mut objects, layers, context, options)?;
        }
        Ok(Rendered { objects, trace })
    }

    fn replace(
        &self,
        objects: &mut [Item],
        layers: &[Layer],
        context: &Context,
        options: &RenderOptions,
    ) -> Result<Vec<Edit>, RenderError> {
        let resolve = |value: &Node| match self.source_values.iter().find(|pattern| pattern.source() == value) {
            Some(pattern) => pattern.fill(context).map_err(|error| error.cause),
            None => Ok(value.clone()),
        };
        let run = Run::new(overprint_replacements::Limits::CONTROLLER).resolving(&resolve);
        let mut run = if options.trace { run.traced() } else { run };
        for (index, list) in &self.replacements {
            run.apply(list, objects).map_err(|error| RenderError::at(&layers[*index], error.pos().line, error))?;
        }
        Ok(run.edits().to_vec())
    }
}
