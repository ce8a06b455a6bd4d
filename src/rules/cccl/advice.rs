//! What becomes of each removed name: restored, or only explained.

use super::catalogue::Removed;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Advice {
    /// Restored. Putting this in its place has the same meaning.
    Renamed(&'static str),
    /// Restored. This is the nearest thing today.
    Restored(&'static str),
    /// Not restored. This is what to do.
    Manual(&'static str),
}
use Advice::{Manual, Renamed, Restored};

const INTERNAL: &str = "call the public cub::Device…, Block… or Warp… class instead of its implementation";

/// By name, separated by spaces.
#[rustfmt::skip]
const NAMES: &[(&str, Advice)] = &[
    ("cub::Sum", Renamed("::cuda::std::plus<>")),
    ("cub::Difference", Renamed("::cuda::std::minus<>")),
    ("cub::Division", Renamed("::cuda::std::divides<>")),
    ("cub::Equality", Renamed("::cuda::std::equal_to<>")),
    ("cub::Inequality", Renamed("::cuda::std::not_equal_to<>")),
    ("cub::CTA_SYNC", Renamed("__syncthreads")),
    ("cub::CTA_SYNC_AND", Renamed("__syncthreads_and")),
    ("cub::CTA_SYNC_OR", Renamed("__syncthreads_or")),
    ("cub::WARP_SYNC", Renamed("__syncwarp")),
    ("cub::ThreadTrap", Renamed("__trap")),
    ("thrust::void_t", Renamed("::cuda::std::void_t")),
    ("thrust::remove_cvref", Renamed("::cuda::std::remove_cvref")),
    ("thrust::remove_cvref_t", Renamed("::cuda::std::remove_cvref_t")),
    ("cub::Max", Restored("cuda::maximum<>, which from CUDA 13.2 drops a NaN")),
    ("cub::Min", Restored("cuda::minimum<>, which differs on a tie or a NaN")),
    ("cub::max CUB_MAX", Restored("cuda::std::max, with both operands of one type")),
    ("cub::min CUB_MIN", Restored("cuda::std::min, with both operands of one type")),
    ("cub::BinaryFlip cub::MakeBinaryFlip", Restored("a functor that swaps its operands")),
    ("cub::DivideAndRoundUp CUB_QUOTIENT_CEILING", Restored("cuda::ceil_div")),
    ("CUB_QUOTIENT_FLOOR", Restored("plain division")),
    ("CUB_ROUND_UP_NEAREST CUB_ROUND_DOWN_NEAREST", Restored("cuda::round_up and cuda::round_down")),
    ("CUB_ALIGN", Restored("alignas")),
    ("CUB_STATIC_ASSERT", Restored("static_assert")),
    ("cub::Int2Type", Restored("cuda::std::integral_constant")),
    ("cub::If cub::EnableIf cub::Equals cub::IsPointer cub::IsVolatile cub::RemoveQualifiers",
        Restored("the traits of <cuda/std/type_traits>")),
    ("cub::ArrayWrapper", Restored("cuda::std::array")),
    ("cub::FpLimits", Restored("cuda::std::numeric_limits")),
    ("cub::Swap", Restored("cuda::std::swap")),
    ("cub::AliasTemporaries", Restored("offsets of your own into the one allocation")),
    ("cub::LaneId cub::WarpId cub::LaneMaskLt cub::LaneMaskLe cub::LaneMaskGt cub::LaneMaskGe",
        Restored("cuda::ptx::get_sreg_…() from <cuda/ptx>")),
    ("cub::WARP_ANY cub::WARP_ALL cub::WARP_BALLOT cub::SHFL_IDX_SYNC",
        Restored("__any_sync, __all_sync, __ballot_sync and __shfl_sync, which take the mask first")),
    ("cub::SHR_ADD cub::SHL_ADD cub::IADD3", Restored("plain arithmetic")),
    ("cub::BFI cub::PRMT cub::BAR cub::FMUL_RZ cub::FFMA_RZ", Restored("the PTX instruction, or its intrinsic")),
    ("thrust::unary_function thrust::binary_function",
        Restored("no base class, and an operator() that returns the type that result_type named")),
    ("thrust::identity", Restored("cuda::std::identity, which does not convert its argument")),
    ("thrust::not1 thrust::not2 thrust::unary_negate thrust::binary_negate", Restored("cuda::std::not_fn")),
    ("thrust::conjunction_value thrust::disjunction_value thrust::negation_value", Restored("a fold expression")),
    ("thrust::optional thrust::nullopt thrust::nullopt_t thrust::make_optional thrust::bad_optional_access \
      thrust::in_place thrust::in_place_t thrust::monostate thrust/optional.h THRUST_OPTIONAL_CPP11_CONSTEXPR",
        Restored("cuda::std::optional from <cuda/std/optional>")),
    ("thrust::unary_traits thrust::binary_traits", Manual("use cuda::std::invoke_result_t")),
    ("thrust::null_type", Manual("leave it out: a tuple now lists only its real elements")),
    ("thrust::tuple_for_each thrust::tuple_subset thrust::tuple_transform", Manual("use cuda::std::apply")),
    ("__thrust_exec_check_disable__", Manual("write `#pragma nv_exec_check_disable`")),
    ("CUB_IS_DEVICE_CODE CUB_IS_HOST_CODE THRUST_IS_DEVICE_CODE THRUST_IS_HOST_CODE", Manual("use NV_IF_TARGET from <nv/target>")),
    ("CUB_IS_INT128_ENABLED", Manual("test __SIZEOF_INT128__")),
];

/// For what no name above covers, by the start of its header. The first that fits counts.
#[rustfmt::skip]
const HEADERS: &[(&str, Advice)] = &[
    ("cub/iterator/constant_input", Restored("thrust::constant_iterator")),
    ("cub/iterator/counting_input", Restored("thrust::counting_iterator")),
    ("cub/iterator/discard_output", Restored("thrust::discard_iterator")),
    ("cub/iterator/transform_input", Restored("thrust::transform_iterator<Op, Iterator, Value, Value>")),
    ("cub/iterator/tex_ref_input", Restored("cub::TexObjInputIterator")),
    ("cub/grid/grid_barrier", Restored("cooperative_groups::this_grid().sync(), with a cooperative launch")),
    ("cub/host/mutex", Restored("std::mutex")),
    ("thrust/limits", Restored("cuda::std::numeric_limits")),
    ("thrust/type_traits/void_t thrust/type_traits/remove_cvref", Restored("<cuda/std/type_traits>")),
    ("thrust/system/cuda/experimental/pinned", Restored("an allocator over thrust::cuda::universal_host_pinned_memory_resource")),
    ("cub/device/device_spmv cub/device/dispatch/dispatch_spmv cub/agent/agent_spmv", Manual("use cusparseSpMV from cuSPARSE")),
    ("cub/block/block_adjacent_difference", Manual("use SubtractLeft and SubtractRight, or cub::BlockDiscontinuity")),
    ("cub/util_type", Manual("use <cuda/std/type_traits> and <cuda/std/limits>")),
    ("cub/util_deprecated thrust/detail/config/deprecated", Manual("write [[deprecated]]")),
    ("cub/util_compiler thrust/detail/config/compiler", Manual("use the compiler's own macros and pragmas")),
    ("thrust/async/ thrust/event thrust/future thrust/system/cuda/future thrust/detail/event",
        Manual("call the ordinary algorithm with thrust::cuda::par_nosync.on(stream), and wait on the stream")),
    ("thrust/system/cuda/error", Manual("drop the case: the runtime no longer returns this error")),
    ("thrust/functional", Manual("spell the type out, or use cuda::std::invoke_result_t")),
    ("thrust/iterator/", Manual("use cuda::std::iterator_traits and the standard iterator tags")),
    ("thrust/type_traits/is_operator", Manual("compare the type with cuda::std::less, greater or plus yourself")),
];

impl Removed {
    pub fn advice(&self) -> Advice {
        let by_name = NAMES.iter().find(|(names, _)| names.split(' ').any(|name| name == self.name));
        let by_header =
            || HEADERS.iter().find(|(starts, _)| starts.split(' ').any(|start| self.header.starts_with(start)));
        let otherwise = match self.kind {
            "macro" => "write out what the macro stood for: it was the library's own helper",
            _ if self.header.starts_with("cub/") => INTERNAL,
            _ => "copy what you need into the project: it was Thrust's own helper",
        };
        by_name.or_else(by_header).map_or(Manual(otherwise), |(_, advice)| *advice)
    }

    pub fn is_restored(&self) -> bool {
        !matches!(self.advice(), Manual(_))
    }

    /// What to do by hand.
    pub fn fix(&self) -> String {
        match self.advice() {
            Renamed(modern) | Restored(modern) => format!("use {}", modern.trim_start_matches("::")),
            Manual(fix) => fix.to_owned(),
        }
    }
}

#[test]
fn every_advice_is_for_something_removed() {
    for name in NAMES.iter().flat_map(|(names, _)| names.split(' ')) {
        assert!(Removed::named(name).is_some(), "{name}");
    }
    for start in HEADERS.iter().flat_map(|(starts, _)| starts.split(' ')) {
        assert!(Removed::all().any(|removed| removed.header.starts_with(start)), "{start}");
    }
}
