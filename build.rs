//! Links release builds for a quick start, which is most of what cudashim adds to a compile: statically where the C
//! library allows, and with the code of a passing call kept together. CUDASHIM_BUILD_DYNAMIC turns off the first.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

const LINK_ORDER: &str = "data/link-order.ld";

fn main() {
    // `include_dir!` does not tell cargo which files it read.
    println!("cargo::rerun-if-changed=include-shims");
    println!("cargo::rerun-if-env-changed=CUDASHIM_BUILD_DYNAMIC");
    println!("cargo::rerun-if-changed={LINK_ORDER}");
    let is = |name: &str, value: &str| env::var(name).is_ok_and(|found| found == value);
    let is_native = env::var("HOST") == env::var("TARGET") && env::var_os("RUSTC_LINKER").is_none();
    if is("PROFILE", "release") && is_native && is("CARGO_CFG_TARGET_ENV", "gnu") {
        let is_static = env::var_os("CUDASHIM_BUILD_DYNAMIC").is_none();
        let mut arguments: Vec<_> = is_static.then(static_link_arguments).flatten().into_iter().flatten().collect();
        arguments.extend(link_order_argument());
        for argument in arguments {
            println!("cargo::rustc-link-arg-bins={argument}");
        }
    }
}

/// gold and mold do not read such a script, so it is tried on an empty program first.
fn link_order_argument() -> Option<String> {
    let argument = format!("-T{}/{LINK_ORDER}", env::var("CARGO_MANIFEST_DIR").ok()?);
    let program = PathBuf::from(env::var_os("OUT_DIR")?).join("empty");
    let source = program.with_extension("rs");
    fs::write(&source, "fn main() {}").ok()?;
    let mut rustc = Command::new(env::var_os("RUSTC")?);
    rustc.args(env::var("CARGO_ENCODED_RUSTFLAGS").ok()?.split_terminator('\x1f'));
    rustc.arg(format!("-Clink-arg={argument}")).arg(source).arg("-o").arg(&program);
    let passes = |command: &mut Command| command.output().is_ok_and(|output| output.status.success());
    (passes(&mut rustc) && passes(&mut Command::new(program))).then_some(argument)
}

/// A package cannot ask for `crt-static` itself. So each library that Rust's own links to gets a stand-in, found
/// first, that names the archives.
fn static_link_arguments() -> Option<[String; 4]> {
    let archives: Vec<_> =
        ["libc.a", "libm.a", "libgcc_eh.a", "libgcc.a"].into_iter().map(archive).collect::<Option<_>>()?;
    // Before 2.34 glibc was split into several libraries, which link statically only with special care.
    fs::read(&archives[0]).ok()?.windows(17).find(|name| name == b"pthread_create.o/")?;
    let folder = PathBuf::from(env::var_os("OUT_DIR")?);
    for library in ["gcc_s", "util", "rt", "pthread", "m", "dl", "c"] {
        fs::write(folder.join(format!("lib{library}.a")), format!("GROUP(\"{}\")\n", archives.join("\" \""))).ok()?;
    }
    // src/process/start.rs says why one function is wrapped.
    Some([&format!("-L{}", folder.to_str()?), "-no-pie", "-static", "-Wl,--wrap=_dl_get_origin"].map(str::to_owned))
}

fn archive(name: &str) -> Option<String> {
    let answer = Command::new("cc").arg(format!("-print-file-name={name}")).output().ok()?;
    Some(String::from_utf8(answer.stdout).ok()?.trim().to_owned()).filter(|path| path.starts_with('/'))
}
