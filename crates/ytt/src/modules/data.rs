//! `@ytt:data`.

use overprint_starlark::{Args, Budget, Builtin, Error, Result, Struct, Thread, Value};
use overprint_yaml::{Node, Text};

use super::{Loaded, Module, only_string, receiver};
use crate::render::Render;

pub(super) static DATA: Module = Module {
    name: "data",
    functions: &[Builtin::new("data.list", list), Builtin::new("data.read", read)],
    values: &[("values", |scope| scope.data_values.get().cloned().unwrap_or_default())],
};

/// Data values as templates see them.
pub(super) fn values(budget: &Budget, values: &Node) -> Result<Value> {
    if values.is_null() { Ok(Struct::new([]).into()) } else { Value::from_data(budget, values) }
}

fn read(thread: &mut Thread, this: &Value, args: Args<'_>) -> Result<Value> {
    let (render, scope) = (Render::of(thread)?, &receiver::<Loaded>(this)?.scope);
    let path = only_string(args)?;
    thread.budget.spend(32 + path.len())?;
    let found = scope.library.find(render.program.known_file(scope.file)?.folder(), &path.to_str_lossy())?;
    let content = render.program.known_file(found)?.content()?;
    thread.budget.allocate(content.len())?;
    Ok(Value::Str(Text::new(content)))
}

fn list(thread: &mut Thread, this: &Value, args: Args<'_>) -> Result<Value> {
    let (render, scope) = (Render::of(thread)?, &receiver::<Loaded>(this)?.scope);
    let ([], [asked]) = args.with_optional()?;
    let asked = asked.map(Value::expect_str).transpose()?.map(Text::to_str_lossy).unwrap_or_default();
    let mut folder = scope.library.locate(render.program.known_file(scope.file)?.folder(), &asked);
    if !folder.is_empty() && !folder.ends_with('/') {
        folder.push('/');
    }
    thread.budget.spend(64 * scope.library.files.len() + asked.len())?;
    let files = scope.library.files.iter().filter_map(|id| render.program.file(*id));
    let inside: Vec<_> = files.filter_map(|file| file.path.strip_prefix(&folder)).collect();
    if inside.is_empty() {
        return Err(Error::new(format!("there is no folder '{asked:.200}'")));
    }
    let prefix = if asked == "/" { "/" } else { "" };
    let mut ordered = Vec::with_capacity(inside.len());
    files_before_folders(&inside, 0, &mut ordered);
    Ok(Value::list(ordered.into_iter().map(|path| [prefix, path].concat().into()).collect::<Vec<_>>()))
}

/// `paths` share their first `shared` bytes. Folders come in the order in which they first appear.
fn files_before_folders<'a>(paths: &[&'a str], shared: usize, ordered: &mut Vec<&'a str>) {
    let mut folders: Vec<(&str, Vec<&str>)> = Vec::new();
    for path in paths {
        let Some((folder, _)) = path[shared..].split_once('/') else {
            ordered.push(path);
            continue;
        };
        match folders.iter_mut().rfind(|(known, _)| *known == folder) {
            Some((_, inside)) => inside.push(path),
            None => folders.push((folder, vec![path])),
        }
    }
    for (folder, inside) in folders {
        overprint_yaml::deeper(|| files_before_folders(&inside, shared + folder.len() + 1, ordered));
    }
}
