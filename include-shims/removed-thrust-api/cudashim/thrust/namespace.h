// Restored names reach `thrust` through a using-directive. `thrust::identity` looks there last, so an
// identity that the project or the toolkit declares wins, and nothing is ever redefined.
#pragma once

#define CUDASHIM_THRUST_BEGIN THRUST_NS_PREFIX namespace thrust { namespace cudashim_restored {
#define CUDASHIM_THRUST_END } using namespace cudashim_restored; } THRUST_NS_POSTFIX
