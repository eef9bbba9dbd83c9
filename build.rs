fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // Relocating a position-independent binary of this size is a fifth of a small `overprint ytt` run.
    let is = |key: &str, value: &str| std::env::var(key).is_ok_and(|found| found == value);
    if is("CARGO_CFG_TARGET_OS", "linux") && is("CARGO_CFG_TARGET_ENV", "gnu") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
