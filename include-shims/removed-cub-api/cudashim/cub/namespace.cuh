// Restored names reach `cub` through a using-directive. `cub::Sum` looks there last, so a Sum that the
// project or the toolkit declares wins, and nothing is ever redefined.
#pragma once

#define CUDASHIM_CUB_BEGIN CUB_NS_PREFIX namespace cub { namespace cudashim_restored {
#define CUDASHIM_CUB_END } using namespace cudashim_restored; } CUB_NS_POSTFIX
