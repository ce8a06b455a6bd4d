//! Flags meant for the host compiler that nvcc rejects, mangles or trips over.

pub mod comma_flags;
pub mod generated_code;
mod host_flag_names;
pub mod host_flags;
pub mod lto;

/// The first few of `flags`, for a summary.
pub fn some_of(flags: &[String]) -> String {
    const MOST: usize = 4;
    let named = flags[..flags.len().min(MOST)].join(" ");
    if flags.len() > MOST { format!("{named} and {} more", flags.len() - MOST) } else { named }
}
