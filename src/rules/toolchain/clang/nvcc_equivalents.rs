//! nvcc's options in clang's words, where they mean the same.

use std::ffi::OsString;

use crate::command::{Arg, Command, Compiler};

/// Under nvcc these reach only host code, and under clang they would change device code too.
const HOST_ONLY: &[&str] = &[
    "-O",
    "-ffast-math",
    "-fno-fast-math",
    "-ffp-",
    "-ffinite-math",
    "-funsafe-math",
    "-fassociative",
    "-freciprocal",
];

/// One argument of a clang command, read as nvcc would; `None` if it is not nvcc's.
pub fn as_nvcc(words: &[OsString]) -> Option<Command> {
    let nvcc = Command::parse(Compiler::named("nvcc"), words);
    matches!(nvcc.args(), [arg] if !arg.is_foreign() && !arg.is_input()).then_some(nvcc)
}

pub fn for_clang(arg: &Arg) -> Option<Vec<String>> {
    let nvcc = as_nvcc(arg.words())?;
    let arg = nvcc.args().first()?;
    let items = || nvcc.values_of(arg).into_iter().map(|item| item.into_string().ok()).collect::<Option<Vec<_>>>();
    let each_after = |flag: &str| {
        let words = shell_words::split(&items()?.join(" ")).ok().filter(|words| !words.is_empty())?;
        Some(words.into_iter().flat_map(|word| [flag.to_owned(), word]).collect())
    };
    match (arg.name(), arg.text()) {
        // clang always behaves as these ask.
        ("-expt-relaxed-constexpr" | "-expt-extended-lambda" | "-extended-lambda", _)
        | (
            "-forward-unknown-to-host-compiler" | "-forward-unknown-to-host-linker" | "-allow-unsupported-compiler",
            _,
        )
        | ("-rdc", "false") => Some(Vec::new()),
        ("-Xcompiler", text) if !text.is_empty() => {
            nvcc.host().args().iter().map(host_flag).collect::<Option<Vec<_>>>().map(|flags| flags.concat())
        }
        ("-Xptxas", _) => each_after("-Xcuda-ptxas"),
        ("-Xfatbin", _) => each_after("-Xcuda-fatbinary"),
        ("-maxrregcount", count) if count.parse::<u16>().is_ok() => {
            Some(vec!["-Xcuda-ptxas".to_owned(), format!("--maxrregcount={count}")])
        }
        ("-x", "cu") => Some(vec!["-x".to_owned(), "cuda".to_owned()]),
        ("-arch", arch) => architecture(arch.strip_prefix("sm_")?, true),
        ("-gencode", text) => generated_code(text),
        _ => None,
    }
}

fn host_flag(arg: &Arg) -> Option<Vec<String>> {
    let words = arg.words().iter().map(|word| word.to_str().map(str::to_owned)).collect::<Option<Vec<_>>>()?;
    let is_host_only = HOST_ONLY.iter().any(|start| arg.name().starts_with(start));
    Some(is_host_only.then(|| "-Xarch_host".to_owned()).into_iter().chain(words).collect())
}

/// clang compiles each architecture from its own PTX, so `arch=compute_70,code=sm_80` has no equivalent.
fn generated_code(text: &str) -> Option<Vec<String>> {
    let (number, codes) = text.trim_matches('"').strip_prefix("arch=compute_")?.split_once(",code=")?;
    let codes: Vec<_> =
        codes.trim_matches(['[', ']', '"', '\\']).split(',').map(|code| code.split_once('_')).collect::<Option<_>>()?;
    let is_plain = codes.iter().all(|(kind, code)| matches!(*kind, "sm" | "compute") && *code == number);
    is_plain.then(|| architecture(number, codes.iter().any(|(kind, _)| *kind == "compute")))?
}

fn architecture(number: &str, with_ptx: bool) -> Option<Vec<String>> {
    let ptx = with_ptx.then(|| format!("--cuda-include-ptx=sm_{number}"));
    let is_number = number.trim_end_matches(['a', 'f']).parse::<u16>().is_ok();
    is_number.then(|| [format!("--cuda-gpu-arch=sm_{number}")].into_iter().chain(ptx).collect())
}
