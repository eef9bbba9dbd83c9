//! The flags that set data values. Each value becomes a file of the program, so that errors can point into it.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;

use anyhow::{Context, bail};
use overprint_yaml::FileId;
use overprint_ytt::{File, FileKind, Values};

use super::flags::ValueFlags;
use super::inputs::{Reader, split_once};

pub(super) fn gather(
    flags: &ValueFlags,
    reader: &mut Reader<'_>,
    files: &mut Vec<File>,
) -> anyhow::Result<Vec<Values>> {
    let mut gathered = Gathered { files, values: Vec::new() };
    for argument in &flags.data_values_file {
        let (library, source) = split_library(argument);
        let is_folder = std::path::Path::new(source).is_dir();
        for mut file in reader.source(source, None)?.into_iter().filter(|file| !is_folder || file.kind.is_yaml()) {
            let label = std::mem::take(&mut file.path);
            let file = gathered.add(file.labelled(label).with_kind(FileKind::Data));
            gathered.values.push(Values::Documents { library: library.clone(), file });
        }
    }
    for (prefixes, is_yaml) in [(&flags.data_values_env, false), (&flags.data_values_env_yaml, true)] {
        prefixes.iter().for_each(|prefix| gathered.environment(prefix, is_yaml));
    }
    let literal = |value: &OsStr| Ok(value.as_bytes().to_vec());
    gathered.keys("--data-value", &flags.data_value, false, literal)?;
    gathered.keys("--data-value-yaml", &flags.data_value_yaml, true, literal)?;
    gathered.keys("--data-value-file", &flags.data_value_file, false, |source| reader.bytes(source))?;
    Ok(gathered.values)
}

struct Gathered<'a> {
    files: &'a mut Vec<File>,
    values: Vec<Values>,
}

impl Gathered<'_> {
    fn add(&mut self, file: File) -> FileId {
        self.files.push(file);
        FileId(self.files.len() as u32)
    }

    fn environment(&mut self, argument: &OsStr, is_yaml: bool) {
        let (library, prefix) = split_library(argument);
        let prefix = format!("{}_", prefix.to_string_lossy());
        for (name, value) in std::env::vars_os() {
            let name = name.to_string_lossy();
            if let Some(key) = name.strip_prefix(&prefix) {
                let file = self.add(File::detached(format!("${name}"), value.as_bytes()));
                let path = key.split("__").map(String::from).collect();
                self.values.push(Values::Key { library: library.clone(), path, file, is_yaml });
            }
        }
    }

    fn keys(
        &mut self,
        flag: &str,
        arguments: &[OsString],
        is_yaml: bool,
        mut content: impl FnMut(&OsStr) -> anyhow::Result<Vec<u8>>,
    ) -> anyhow::Result<()> {
        for argument in arguments {
            let (target, value) = split_once(argument, b'=')
                .with_context(|| format!("{flag} needs KEY=VALUE, but '{}' has no `=`", argument.to_string_lossy()))?;
            let (library, key) = split_library(target);
            let (target, key) = (target.to_string_lossy(), key.to_string_lossy());
            if key.contains(':') {
                bail!("{flag} {target}: a key may hold `:` only after a library, as in @lib:key");
            }
            let file = self.add(File::detached(format!("{flag} {target}"), content(value)?));
            self.values.push(Values::Key { library, path: key.split('.').map(String::from).collect(), file, is_yaml });
        }
        Ok(())
    }
}

/// `@lib:rest` as the library and the rest. Without that prefix the library is empty.
fn split_library(argument: &OsStr) -> (String, &OsStr) {
    match split_once(argument, b':').filter(|_| argument.as_bytes().starts_with(b"@")) {
        Some((library, rest)) => (library.to_string_lossy().into_owned(), rest),
        None => (String::new(), argument),
    }
}
