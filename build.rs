//! Lays the Linux binary out for `overprint ytt`, whose small runs are mostly the cost of loading it.

use std::{env, fs, io};

/// The crates that `overprint ytt` runs.
const CRATES: &str = "overprint_yaml overprint_starlark overprint_ytt granit_parser clap_builder clap_lex \
                      bstr foldhash memchr stacker walkdir libmimalloc_sys std core alloc compiler_builtins";

/// Parts of the names of its functions that are compiled into other crates.
const SYMBOLS: &str = "overprint*cli*ytt overprint*cli*main overprint*cli*limits overprint4main lang_start \
                       overprint_y granit_parser clap_builder memchr walkdir";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let setting = |key| env::var(key).unwrap_or_default();
    if setting("CARGO_CFG_TARGET_OS") != "linux" || setting("CARGO_CFG_TARGET_ENV") != "gnu" {
        return Ok(());
    }
    // Relocating a position-independent binary of this size is a fifth of a small run.
    println!("cargo::rustc-link-arg-bins=-no-pie");

    // The default linkers, lld and GNU ld, read such a script. mold and gold do not.
    let flags = setting("CARGO_ENCODED_RUSTFLAGS");
    let is_default_linker = setting("RUSTC_LINKER").is_empty() && !flags.contains("-ld") && !flags.contains("linker");
    if setting("PROFILE") == "release" && is_default_linker {
        let script = format!("{}/layout.ld", setting("OUT_DIR"));
        fs::write(&script, gather("text") + &gather("rodata"))?;
        println!("cargo::rustc-link-arg-bins=-T{script}");
    }
    Ok(())
}

/// Puts the command's share of a section in one piece. The kernel maps the neighbours of each page that is read,
/// so a megabyte of code spread among the controller's would cost seven.
fn gather(section: &str) -> String {
    // A crate comes as `overprint-HASH.NAME-HASH.o` or as `libNAME-HASH.rlib`.
    let crates = CRATES.split_whitespace().map(|name| format!("*[.b]{name}-*(.{section} .{section}.*)\n"));
    let symbols = SYMBOLS.split_whitespace().map(|name| format!("*(.{section}.*{name}*)\n"));
    let inputs: String = crates.chain(symbols).collect();
    format!("SECTIONS {{ .{section}.ytt : {{\n{inputs}}} }} INSERT BEFORE .{section};\n")
}
