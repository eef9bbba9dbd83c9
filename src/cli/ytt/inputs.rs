//! Reading what `-f` and its kin name.

use std::ffi::{OsStr, OsString};
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileTypeExt;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, bail};
use overprint_ytt::File;
use ureq::tls::{RootCerts, TlsConfig};
use walkdir::WalkDir;

use super::flags::Symlinks;

const MAX_INPUT_BYTES: u64 = 64 << 20;
const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(120);

pub(super) struct Reader<'a> {
    symlinks: &'a Symlinks,
    has_read_stdin: bool,
}

/// Splits an argument at the first of a separator.
pub(super) fn split_once(argument: &OsStr, separator: u8) -> Option<(&OsStr, &OsStr)> {
    let bytes = argument.as_bytes();
    let at = bytes.iter().position(|byte| *byte == separator)?;
    Some((OsStr::from_bytes(&bytes[..at]), OsStr::from_bytes(&bytes[at + 1..])))
}

fn as_url(source: &OsStr) -> Option<&str> {
    source.to_str().filter(|text| text.starts_with("http://") || text.starts_with("https://"))
}

impl<'a> Reader<'a> {
    pub fn new(symlinks: &'a Symlinks) -> Self {
        Self { symlinks, has_read_stdin: false }
    }

    pub fn inputs(&mut self, arguments: &[OsString]) -> anyhow::Result<Vec<File>> {
        let mut files = Vec::new();
        for argument in arguments {
            let renamed = split_once(argument, b'=').filter(|_| as_url(argument).is_none());
            let (name, source) = renamed.map_or((None, &**argument), |(name, source)| (Some(name), source));
            files.extend(self.source(source, name)?);
        }
        Ok(files)
    }

    /// The files of a folder, or else the one file, under its own name unless it is given another.
    pub fn source(&mut self, source: &OsStr, name: Option<&OsStr>) -> anyhow::Result<Vec<File>> {
        let path = Path::new(source);
        let is_local = source != "-" && as_url(source).is_none();
        if is_local {
            let found = path.symlink_metadata().with_context(|| format!("cannot read '{}'", path.display()))?;
            if found.is_dir() {
                return self.folder(path);
            }
            if found.is_symlink() {
                self.check_link(path)?;
            }
        }
        let own_name = if source == "-" { Some("stdin.yml".as_ref()) } else { path.file_name() };
        let name = name.or(own_name).unwrap_or_default().to_string_lossy();
        Ok(vec![if is_local { deferred(&name, path) } else { File::new(name, self.bytes(source)?) }])
    }

    pub fn bytes(&mut self, source: &OsStr) -> anyhow::Result<Vec<u8>> {
        if source == "-" {
            if std::mem::replace(&mut self.has_read_stdin, true) {
                bail!("standard input can be read only once, but `-` is given more than once");
            }
            return read_limited(io::stdin(), 0).context("cannot read standard input");
        }
        as_url(source).map_or_else(|| read_file(Path::new(source)), download)
    }

    fn folder(&self, root: &Path) -> anyhow::Result<Vec<File>> {
        let mut files = Vec::new();
        for entry in WalkDir::new(root) {
            let entry = entry.with_context(|| format!("cannot list '{}'", root.display()))?;
            if entry.file_type().is_symlink() {
                self.check_link(entry.path())?;
            }
            if !entry.file_type().is_dir() {
                files.push(deferred(&entry.path().strip_prefix(root)?.to_string_lossy(), entry.path()));
            }
        }
        files.sort_unstable_by(|left, right| left.path.cmp(&right.path));
        Ok(files)
    }

    fn check_link(&self, link: &Path) -> anyhow::Result<()> {
        // A shell's `<(command)` is a link to a pipe.
        let is_pipe = link.starts_with("/dev") && link.metadata().is_ok_and(|target| target.file_type().is_fifo());
        if is_pipe || self.symlinks.dangerous_allow_all_symlink_destinations {
            return Ok(());
        }
        let target = link.canonicalize().with_context(|| format!("cannot follow the link '{}'", link.display()))?;
        let mut allowed = self.symlinks.allow_symlink_destination.iter().filter_map(|path| path.canonicalize().ok());
        if !allowed.any(|path| target.starts_with(path)) {
            let (link, target) = (link.display(), target.display());
            bail!("'{link}' is a symlink to '{target}'; allow it with --allow-symlink-destination");
        }
        Ok(())
    }
}

fn deferred(name: &str, path: &Path) -> File {
    let path = path.to_owned();
    File::deferred(name, move || read_file(&path).map_err(|error| format!("{error:#}")))
}

fn read_file(path: &Path) -> anyhow::Result<Vec<u8>> {
    let read = || {
        let file = std::fs::File::open(path)?;
        let size = file.metadata()?.len();
        read_limited(file, size)
    };
    read().with_context(|| format!("cannot read '{}'", path.display()))
}

fn read_limited(source: impl Read, expected_size: u64) -> anyhow::Result<Vec<u8>> {
    let mut content = Vec::with_capacity(expected_size.min(MAX_INPUT_BYTES) as usize + 1);
    if source.take(MAX_INPUT_BYTES + 1).read_to_end(&mut content)? as u64 > MAX_INPUT_BYTES {
        bail!("it is larger than the limit of {} MiB", MAX_INPUT_BYTES >> 20);
    }
    Ok(content)
}

fn download(url: &str) -> anyhow::Result<Vec<u8>> {
    #[expect(deprecated, reason = "kube brings ring, and a second cryptography library is not worth its weight")]
    let provider = rustls::crypto::ring::default_provider();
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(provider.into())
        .build();
    let agent =
        ureq::Agent::config_builder().tls_config(tls).timeout_global(Some(DOWNLOAD_TIMEOUT)).build().new_agent();
    let fetch = || read_limited(agent.get(url).call()?.into_body().into_reader(), 0);
    // A password or a signed query does not belong in a CI log.
    let shown = url.split('?').next().and_then(|url| url.rsplit('@').next()).unwrap_or_default();
    fetch().with_context(|| format!("cannot fetch '{shown}'"))
}
