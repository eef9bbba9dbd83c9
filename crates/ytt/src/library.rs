//! The tree of files: the root, and the private libraries below `_ytt_lib` folders.

use foldhash::HashMap;
use overprint_starlark::{Error, Result};
use overprint_yaml::FileId;

use crate::File;

pub(crate) const PRIVATE_FOLDER: &str = "_ytt_lib";

/// The files below one folder, without those of its own private libraries.
#[derive(Debug)]
pub(crate) struct Library {
    /// Empty for the root, and otherwise ending in `/`.
    pub folder: String,
    pub files: Vec<FileId>,
    by_path: HashMap<String, FileId>,
}

impl Library {
    pub fn new<'a>(folder: &str, files: impl Iterator<Item = (FileId, &'a File)>) -> Self {
        let mut library = Self { folder: folder.into(), files: Vec::new(), by_path: HashMap::default() };
        for (id, file) in files {
            let inner = file.path.strip_prefix(folder).filter(|inner| !inner.is_empty());
            if inner.is_some_and(|inner| !inner.split('/').rev().skip(1).any(|name| name == PRIVATE_FOLDER)) {
                library.files.push(id);
                library.by_path.entry(file.path.clone()).or_insert(id);
            }
        }
        library
    }

    /// The full path of what a file in `folder` calls `path`.
    pub fn locate(&self, folder: &str, path: &str) -> String {
        path.strip_prefix('/').map_or_else(|| [folder, path], |rooted| [&self.folder, rooted]).concat()
    }

    pub fn find(&self, folder: &str, path: &str) -> Result<FileId> {
        self.by_path.get(&self.locate(folder, path)).copied().ok_or_else(|| self.not_found(folder, path))
    }

    fn not_found(&self, folder: &str, path: &str) -> Error {
        let error = Error::new(format!("there is no file '{path}'"));
        if path.split('/').any(|name| name == "." || name == "..") {
            return error.with_help("a path may not hold `.` or `..`; start it with `/` to go from the library's root");
        }
        if path.split('/').any(|name| name == PRIVATE_FOLDER) {
            return error.with_help("load from a private library as in `load(\"@name:file.star\", ...)`");
        }
        let as_written = |full: &String| match full.strip_prefix(folder) {
            Some(relative) if !path.starts_with('/') => relative.to_owned(),
            _ => format!("/{}", &full[self.folder.len()..]),
        };
        let mut known: Vec<_> = self.by_path.keys().map(as_written).collect();
        known.sort_unstable();
        let name = path.rsplit('/').next();
        match known.iter().find(|other| other.rsplit('/').next() == name) {
            Some(elsewhere) => error.with_help(format!("did you mean `{elsewhere}`?")),
            None => error.suggesting(path, &known),
        }
    }
}
