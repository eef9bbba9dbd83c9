//! The second half of the pipeline: from final data values to documents.

use std::rc::Rc;

use overprint_starlark::{Error, ErrorKind, Result, Thread};
use overprint_yaml::{FileId, Item, Node};

use super::{Document, Render, Rendering, Run};
use crate::annotation::{Name, is_computed};
use crate::overlay::{Overlay, Purpose};
use crate::template::Produced;
use crate::{FileKind, diagnostic};

pub(crate) fn is_empty_document(value: &Node) -> bool {
    value.is_null() || (value.is_collection() && value.children().next().is_none())
}

pub(super) fn render(thread: &mut Thread, render: &Rc<Render>, run: &Rc<Run>, base: &[Item]) -> Result<Rendering> {
    let mut rendering = Rendering::default();
    let mut overlays = Vec::new();
    let mut add = |documents: &mut Vec<Document>, item: Item, file: FileId| {
        if render.notes.of(&item).get(Name::Match).is_some() {
            overlays.push(item);
        } else if is_computed(&item) || !is_empty_document(&item.value) {
            // An empty dict or list from code is printed, unless overlays run.
            documents.push(Document { item, file, id: documents.len() });
        }
    };
    base.iter()
        .for_each(|item| add(&mut rendering.documents, Item::new(item.value.clone(), item.pos), FileId::default()));

    for id in &run.library.files {
        let file = render.program.known_file(*id)?;
        if file.kind.is_yaml() && render.program.template(*id, run.options)?.role.is_some() {
            continue;
        }
        if !file.is_for_output() {
            if file.kind.is_module() {
                render.module(thread, run, &run.library, *id)?;
            }
            continue;
        }
        if matches!(file.kind, FileKind::Starlark | FileKind::Data) {
            let message = format!("'{}' is marked for output, but is neither YAML nor text", file.label());
            return Err(Error::of_kind(ErrorKind::Input, message));
        }
        match render.execute(thread, run, &run.library, *id)?.1 {
            Produced::Documents(items) => {
                items.into_vec().into_iter().for_each(|item| add(&mut rendering.documents, item, *id))
            }
            Produced::Text(text) => rendering.texts.push((*id, text)),
            Produced::Collection(_) | Produced::Nothing => {}
        }
    }
    let unused = run.outgoing.iter().filter(|input| !input.is_used.get());
    diagnostic::all_or_ok(unused.map(|input| input.unused_error()).collect())?;

    if !overlays.is_empty() {
        let is_root = run.library.folder.is_empty();
        Overlay::new(thread, render, if is_root { Purpose::Output } else { Purpose::Other })
            .apply_documents(&mut rendering.documents, &overlays)?;
        rendering.documents.retain(|document| !is_empty_document(&document.item.value));
        for document in rendering.documents.iter_mut().filter(|_| !is_root) {
            thread.budget.admit(&document.item.value)?;
            document.item.note = None;
            render.notes.retire_overlays(&mut document.item.value);
        }
    }
    Ok(rendering)
}
