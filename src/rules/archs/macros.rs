//! Macros that still name a dropped architecture after the flags have moved on.

use crate::command::Command;

const TELLING_WORDS: &[&str] = &["ARCH", "ARCHS", "ARCHITECTURE", "CAPABILITY", "CC", "COMPUTE", "GPUARCH", "SM"];

/// Each `-D` that names one of these architectures, as `NAME=VALUE`.
pub fn naming(command: &Command, numbers: &[u32]) -> Vec<String> {
    let mut found: Vec<_> = [command.values("-D"), command.host().values("-D")]
        .concat()
        .iter()
        .map(|definition| definition.to_string_lossy().into_owned())
        .filter(|definition| numbers.iter().any(|number| names(definition, *number)))
        .collect();
    found.sort();
    found.dedup();
    found
}

/// `CUDA_ARCH=61`, `MIN_CC=610`, `GPU="sm_61"`, `COMPUTE=6.1` and `ARCH_PASCAL61` name 61; `BLOCK=61` does not.
fn names(definition: &str, number: u32) -> bool {
    let definition = definition.to_ascii_uppercase();
    let mut words = definition.split(|c: char| !c.is_ascii_alphabetic());
    let mut figures = definition.split(|c: char| !c.is_ascii_digit() && c != '.');
    let spellings = [format!("{number}"), format!("{number}0"), format!("{}.{}", number / 10, number % 10)];
    words.any(|word| TELLING_WORDS.contains(&word)) && figures.any(|figure| spellings.iter().any(|one| one == figure))
}

#[test]
fn only_an_architectures_macro_counts() {
    for definition in ["CUDA_ARCH=61", "MIN_CC=610", "GPU=\"sm_61\"", "COMPUTE=6.1", "KOKKOS_ARCH_PASCAL61", "USE_SM61"]
    {
        assert!(names(definition, 61), "{definition}");
    }
    for definition in ["BLOCK=61", "SEARCH_DEPTH=61", "CUDA_ARCH=86", "SMEM=61", "ARCH=x86_64", "SM_COUNT=161"] {
        assert!(!names(definition, 61), "{definition}");
    }
}
