//! `load`.

use std::rc::Rc;
use std::sync::Arc;

use overprint_starlark::{Error, Instance, Result, Thread, Value};
use overprint_yaml::{FileId, Text};

use super::{Render, Run, Scope};
use crate::library::Library;
use crate::modules;

impl Render {
    pub(super) fn load_name(&self, thread: &mut Thread, scope: &Rc<Scope>, path: &str, name: &Text) -> Result<Value> {
        if let Some(module) = path.strip_prefix("@ytt:") {
            return modules::load(&thread.budget, scope, module, name);
        }
        thread.budget.spend(32)?;
        let loader = self.program.known_file(scope.file)?;
        let (library, file) = match path.strip_prefix('@').map(|reference| reference.split_once(':')) {
            Some(Some((library, inner))) => {
                let library = self.program.private_library(loader, library)?;
                let file = library.find(&library.folder, inner)?;
                (library, file)
            }
            Some(None) => return Err(Error::new(format!("'{path}' names no file")).with_help("write `@library:file`")),
            None => (scope.library.clone(), scope.library.find(loader.folder(), path)?),
        };
        if !self.program.known_file(file)?.kind.is_module() {
            return Err(Error::new(format!("'{path}' is not a module, so it cannot be loaded"))
                .with_help("a module's name ends in .star, .lib.yml or .lib.txt; `data.read` reads any file"));
        }
        let instance = self.module(thread, &scope.run, &library, file)?;
        instance.as_ref().and_then(|instance| instance.export(name)).ok_or_else(|| {
            let exports = instance.iter().flat_map(|instance| instance.module().exports()).map(Text::to_str_lossy);
            Error::new(format!("'{path}' does not define `{name}`")).suggesting(&name.to_str_lossy(), exports)
        })
    }

    /// The globals of a module, which runs if it has not yet with these data values.
    pub fn module(
        &self,
        thread: &mut Thread,
        run: &Rc<Run>,
        library: &Arc<Library>,
        file: FileId,
    ) -> Result<Option<Rc<Instance>>> {
        let key = (file, library.folder.len(), self.module_generation.get());
        if let Some(instance) = run.modules.borrow().get(&key) {
            return Ok(Some(instance.clone()));
        }
        if self.loading.borrow().contains(&file) {
            let loading = self.loading.borrow();
            let cycle = loading.iter().skip_while(|other| **other != file).chain([&file]);
            let labels: Vec<_> = cycle.map(|file| self.program.label(*file)).collect();
            return Err(Error::new(format!("modules load each other: {}", labels.join(" -> "))));
        }
        self.loading.borrow_mut().push(file);
        let outcome = self.execute(thread, run, library, file);
        self.loading.borrow_mut().pop();
        let Some(instance) = outcome?.0 else { return Ok(None) };
        instance.freeze(&thread.budget)?;
        run.modules.borrow_mut().insert(key, instance.clone());
        Ok(Some(instance))
    }
}
