//! Links release builds statically where the C library allows: loading shared libraries would be a third of
//! the time that cudashim adds to a compile. Set CUDASHIM_BUILD_DYNAMIC to link as usual.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

fn main() {
    // `include_dir!` does not tell cargo which files it read.
    println!("cargo::rerun-if-changed=include-shims");
    println!("cargo::rerun-if-env-changed=CUDASHIM_BUILD_DYNAMIC");
    let is = |name: &str, value: &str| env::var(name).is_ok_and(|found| found == value);
    let is_native = env::var("HOST") == env::var("TARGET") && env::var_os("RUSTC_LINKER").is_none();
    let is_wanted = is("PROFILE", "release") && env::var_os("CUDASHIM_BUILD_DYNAMIC").is_none();
    if is_wanted && is_native && is("CARGO_CFG_TARGET_ENV", "gnu") {
        for argument in static_link_arguments().into_iter().flatten() {
            println!("cargo::rustc-link-arg-bins={argument}");
        }
    }
}

/// A package cannot ask for `crt-static` itself. So each library that Rust's own links to gets a stand-in, found
/// first, that names the archives.
fn static_link_arguments() -> Option<[String; 3]> {
    let archives: Vec<_> =
        ["libc.a", "libm.a", "libgcc_eh.a", "libgcc.a"].into_iter().map(archive).collect::<Option<_>>()?;
    // Before 2.34 glibc was split into several libraries, which link statically only with special care.
    fs::read(&archives[0]).ok()?.windows(17).find(|name| name == b"pthread_create.o/")?;
    let folder = PathBuf::from(env::var_os("OUT_DIR")?);
    for library in ["gcc_s", "util", "rt", "pthread", "m", "dl", "c"] {
        fs::write(folder.join(format!("lib{library}.a")), format!("GROUP(\"{}\")\n", archives.join("\" \""))).ok()?;
    }
    Some([format!("-L{}", folder.to_str()?), "-no-pie".to_owned(), "-static".to_owned()])
}

fn archive(name: &str) -> Option<String> {
    let answer = Command::new("cc").arg(format!("-print-file-name={name}")).output().ok()?;
    Some(String::from_utf8(answer.stdout).ok()?.trim().to_owned()).filter(|path| path.starts_with('/'))
}
