//! Runs a template's layers: the body's tags, then ytt, then replacements.

use overprint_replacements::{Replacements, Run};
use overprint_yaml::{FileId, Item, Node, Pos};
use overprint_ytt::{Diagnostic, Document, File, FileKind, Limits, Options, Program, Rendering, Request};

use super::{Layer, LayerKind, Origin, Record, RenderError, Rendered};
use crate::api::TemplateBody;
use crate::stamp::context::Context;
use crate::stamp::interpolate::Pattern;

/// Of code, in all layers. Each takes up to some hundred bytes to compile. Large public packages have under 20,000.
const MAX_TOKENS: u32 = 250_000;

#[derive(Clone, Copy, Debug)]
pub struct RenderOptions {
    pub limits: Limits,
    /// Record what each overlay and replacement does.
    pub trace: bool,
}

/// The controller's, so that a preview fails where the controller would.
impl Default for RenderOptions {
    fn default() -> Self {
        Self { limits: Limits::CONTROLLER, trace: false }
    }
}

pub(super) struct Engine {
    body: Option<Pattern>,
    /// `None` if no layer is a ytt file.
    program: Option<Program>,
    replacements: Vec<(FileId, Replacements)>,
    /// The `sourceValue`s that hold tags.
    source_values: Vec<Pattern>,
}

/// Layers are numbered as ytt numbers files: from 1, in order.
pub(super) fn layer_of(layers: &[Layer], file: FileId) -> Option<&Layer> {
    layers.get((file.0 as usize).checked_sub(1)?)
}

impl Engine {
    pub fn compile(body: &TemplateBody, layers: &[Layer]) -> Result<Self, RenderError> {
        let mut engine = Self { body: None, program: None, replacements: Vec::new(), source_values: Vec::new() };
        if layers.iter().any(|layer| ytt_kind(layer.kind).is_some()) {
            let options = Options {
                predeclare_data: true,
                inherit_libraries: true,
                max_tokens: Some(MAX_TOKENS),
                ..Options::default()
            };
            let program = engine.program.insert(Program::new(layers.iter().map(ytt_file).collect(), options));
            program.check().map_err(|diagnostic| ytt_error("", diagnostic, layers))?;
        }
        for (file, layer) in (1..).map(FileId).zip(layers) {
            match (&layer.origin, layer.kind, &body.template) {
                (Origin::Body, _, Some(object)) => {
                    let pattern = Pattern::new(&placed_in(file, object).value);
                    engine.body = Some(pattern.map_err(|error| RenderError::at(layer, 0, error))?);
                }
                (Origin::Replacements, ..) => {
                    let list = Node::seq(body.replacements.iter().cloned());
                    engine.add_replacements(file, layer, &placed_in(file, &list))?;
                }
                (_, LayerKind::Replacements, _) => {
                    let documents = overprint_yaml::parse(&layer.content, file);
                    for document in documents.map_err(|error| RenderError::at(layer, error.pos.line, error.message))? {
                        engine.add_replacements(file, layer, &document)?;
                    }
                }
                _ => {}
            }
        }
        Ok(engine)
    }

    fn add_replacements(&mut self, file: FileId, layer: &Layer, document: &Item) -> Result<(), RenderError> {
        let list = Replacements::compile(document).map_err(|error| RenderError::at(layer, error.pos().line, error))?;
        for Item { value, pos, .. } in list.source_values() {
            let pattern = Pattern::new(value).map_err(|error| RenderError::at(layer, pos.line, error.cause))?;
            self.source_values.extend(pattern.has_tags().then_some(pattern));
        }
        self.replacements.push((file, list));
        Ok(())
    }

    pub fn warnings(&self, layers: &[Layer]) -> Vec<RenderError> {
        self.program.iter().flat_map(Program::warnings).map(|warning| ytt_error("", warning, layers)).collect()
    }

    /// The objects are not finished yet.
    pub fn render(
        &self,
        layers: &[Layer],
        context: &Context,
        options: &RenderOptions,
    ) -> Result<Rendered, RenderError> {
        let base = self.body.as_ref().map(|body| body.fill(context)).transpose();
        let base = base.map_err(|error| RenderError::new(error.to_string()))?;
        // The body is always the first layer.
        let base = base.into_iter().map(|object| Item::new(object, start_of(FileId(1))));
        let rendering = match &self.program {
            None => {
                let documents = base.map(|item| Document { file: item.pos.file, item, id: 0 }).collect();
                Rendering { documents, ..Rendering::default() }
            }
            Some(program) => {
                let (context, RenderOptions { limits, trace }) = (Some(context.values().clone()), *options);
                let request = Request { context, base: base.collect(), limits, trace, ..Request::default() };
                program.render(&request).map_err(|error| ytt_error("unable to apply ytt template: ", error, layers))?
            }
        };
        let record = options.trace.then(|| Record::new(&rendering));
        let objects = rendering.documents.into_iter().map(|document| document.item).collect();
        let mut rendered = Rendered { objects, record };
        if !self.replacements.is_empty() {
            self.replace(&mut rendered, layers, context).map_err(|error| rendered.fail(error))?;
        }
        Ok(rendered)
    }

    fn replace(&self, rendered: &mut Rendered, layers: &[Layer], context: &Context) -> Result<(), RenderError> {
        let resolve = |value: &Node| match self.source_values.iter().find(|pattern| pattern.source() == value) {
            Some(pattern) => pattern.fill(context).map_err(|error| error.cause),
            None => Ok(value.clone()),
        };
        let run = Run::new(overprint_replacements::Limits::CONTROLLER).resolving(&resolve);
        let mut run = if rendered.record.is_some() { run.traced() } else { run };
        for (file, list) in &self.replacements {
            run.apply(list, &mut rendered.objects).map_err(|error| match layer_of(layers, *file) {
                Some(layer) => RenderError::at(layer, error.pos().line, error),
                None => RenderError::new(error.to_string()),
            })?;
        }
        if let Some(record) = &mut rendered.record {
            record.add_replacements(run.edits(), &rendered.objects);
        }
        Ok(())
    }
}

fn ytt_kind(kind: LayerKind) -> Option<FileKind> {
    Some(match kind {
        LayerKind::Yaml => FileKind::YamlTemplate,
        LayerKind::YamlLibrary => FileKind::YamlModule,
        LayerKind::Starlark => FileKind::Starlark,
        LayerKind::Text => FileKind::TextTemplate,
        LayerKind::TextLibrary => FileKind::TextModule,
        LayerKind::Data => FileKind::Data,
        LayerKind::Object | LayerKind::Replacements => return None,
    })
}

/// A layer that ytt does not read only takes its number.
fn ytt_file(layer: &Layer) -> File {
    match ytt_kind(layer.kind) {
        Some(kind) => File::new(&layer.path, &*layer.content).with_kind(kind).labelled(layer.origin.to_string()),
        None => File::detached(layer.origin.to_string(), ""),
    }
}

fn ytt_error(prefix: &str, diagnostic: Diagnostic, layers: &[Layer]) -> RenderError {
    let layer = layer_of(layers, diagnostic.data().pos.file);
    RenderError::from_ytt(prefix, diagnostic, layer)
}

/// A field of the template is stored as JSON, so it has a file but no lines.
fn start_of(file: FileId) -> Pos {
    Pos { file, ..Pos::default() }
}

fn placed_in(file: FileId, node: &Node) -> Item {
    fn place(item: &mut Item, pos: Pos) {
        item.pos = pos;
        item.value.as_map_mut().into_iter().flat_map(|map| map.entries_mut()).for_each(|(_, item)| place(item, pos));
        item.value.as_seq_mut().into_iter().flat_map(|items| items.iter_mut()).for_each(|item| place(item, pos));
    }
    let mut item = Item::from(node.clone());
    place(&mut item, start_of(file));
    item
}
