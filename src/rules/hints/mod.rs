//! Failures that no safe repair exists for.

mod arch_not_a_number;
mod arch_too_new;
mod argument_count;
mod call_for_newer_cuda;
mod clang_default_arch;
mod compiler_killed;
mod cuda_in_host_file;
mod cuda_not_found;
mod cuda_object_not_pic;
mod device_side_synchronize;
mod disk_full;
mod half_operators;
mod host_compiler_missing;
mod incomplete_toolkit;
mod kernel_over_limit;
mod libraries;
mod library_not_installed;
mod library_not_linked;
mod mixed_toolkits;
mod needs_higher_arch;
mod nvcc_bug;
mod ptx_needs_arch;
mod pytorch_removed_api;
mod relocation_overflow;
mod separate_compilation;
mod stale_header;
mod standard_too_low;
mod stray_nvcc_argument;
mod targets;
mod template_body_error;
mod texture_references;
mod thrust_tuple_get;
mod toolkit_defines_it;
mod unknown_standard;
mod warp_without_sync;

use super::{Failure, Rule};

/// With two toolkits mixed or a call that is wrong, any repair would paper over the real fault.
pub static FIRST: &[&Rule] = &[&stale_header::RULE, &mixed_toolkits::RULE, &argument_count::RULE];
pub static RULES: &[&Rule] = &[
    &arch_not_a_number::RULE,
    &arch_too_new::RULE,
    &call_for_newer_cuda::RULE,
    &clang_default_arch::RULE,
    &compiler_killed::RULE,
    &cuda_in_host_file::RULE,
    &cuda_object_not_pic::RULE,
    &device_side_synchronize::RULE,
    &disk_full::RULE,
    &half_operators::RULE,
    &kernel_over_limit::RULE,
    &needs_higher_arch::RULE,
    &nvcc_bug::RULE,
    &ptx_needs_arch::RULE,
    &pytorch_removed_api::RULE,
    &relocation_overflow::RULE,
    &separate_compilation::RULE,
    &standard_too_low::RULE,
    &stray_nvcc_argument::RULE,
    &texture_references::RULE,
    &thrust_tuple_get::RULE,
    &toolkit_defines_it::RULE,
    &unknown_standard::RULE,
    &warp_without_sync::RULE,
];
/// Their symptoms are shared with narrower rules of other families.
pub static LAST: &[&Rule] = &[
    &template_body_error::RULE,
    &library_not_installed::RULE,
    &library_not_linked::RULE,
    &host_compiler_missing::RULE,
    &incomplete_toolkit::RULE,
    &cuda_not_found::RULE,
];

fn this_nvcc(failure: &Failure) -> String {
    failure.cuda_version().map_or_else(|| "this nvcc".to_owned(), |release| format!("the nvcc of CUDA {release}"))
}
