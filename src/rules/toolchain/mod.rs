//! Clashes between CUDA, the host compiler and glibc.

mod clang;
mod facts;
mod flags;
mod folders;
mod host_compiler;
mod host_headers;
mod language;

pub use language::older_standard;

use super::{Draft, Rule};

/// Repairs are applied in this order too, so those that make the command readable come first.
pub static RULES: &[&Rule] = &[
    &flags::host_flags::RULE,
    &flags::comma_flags::RULE,
    &clang::nvcc_flags::RULE,
    &host_compiler::too_new_by_default::RULE,
    &host_compiler::unsupported::RULE,
    &folders::isystem::RULE,
    &host_headers::default_standard::RULE,
    &host_headers::glibc_math::RULE,
    &host_headers::arm_vectors::RULE,
    &host_headers::front_end::RULE,
    &host_headers::intrinsics::RULE,
    &clang::conda_layout::RULE,
    &clang::toolkit_headers::RULE,
    &clang::fatbinary::RULE,
    &clang::noinline::RULE,
    &clang::float128::RULE,
    &clang::openmp_offload::RULE,
    &folders::includes::RULE,
    &folders::libraries::RULE,
    &flags::lto::RULE,
    &flags::generated_code::RULE,
    &language::relaxed_constexpr::RULE,
    &language::older_standard::RULE,
];

/// GCC 15 tags every error in a template as one of its body, a lost include too.
pub static LAST: &[&Rule] = &[&language::template_bodies::RULE];

/// Applies a rule that is sure to be needed next, to spare an attempt. It still answers to `CUDASHIM_DENY`.
fn also_apply(rule: &Rule, draft: &mut Draft) -> Option<String> {
    let repair = rule.repair.as_ref().filter(|_| !draft.settings.deny.contains(rule.id))?;
    (repair.apply)(draft, &[])
}
