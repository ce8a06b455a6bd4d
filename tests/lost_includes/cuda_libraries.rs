//! Names of Thrust, CUB, libcu++ and cooperative groups are looked up in the toolkit.

use std::path::PathBuf;

use cudashim::rules::includes::cuda_libraries::header_of;
use testkit::{Project, Runs};

use crate::wrapped;

pub fn the_search_finds_the_usual_header_in_old_and_new_toolkits() {
    let list = std::fs::read_to_string(testkit::repository().join("data/cuda-library-names.txt")).unwrap();
    let mut wrong = Vec::new();
    for toolkit in ["cuda-12.0", "cuda-13.2"] {
        let include = PathBuf::from(testkit::cuda_include(toolkit));
        let folders = [include.join("cccl"), include];
        for (header, names) in
            list.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(": "))
        {
            let found = names.split(' ').map(|name| (name, header_of(name, &folders)));
            wrong.extend(
                found
                    .filter(|(_, found)| found.as_deref() != Some(header))
                    .map(|wrong| format!("{toolkit}: {wrong:?}")),
            );
        }
        for absent in ["thrust::sotr", "thrust::first", "cub::Sums", "cuda::array"] {
            assert_eq!(header_of(absent, &folders), None, "{absent}");
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

pub fn libcudacxx_cub_and_cooperative_groups_are_repaired() {
    let source = "#include <cooperative_groups.h>
        #include <thrust/version.h>
        namespace cg = cooperative_groups;
        using namespace thrust;
        long span(int* p) { return distance(p, p); }
        __global__ void sum(int* p) {
            __shared__ typename cub::WarpScan<int>::TempStorage storage;
            cuda::std::bitset<2> bits;
            *p = cg::reduce(cg::coalesced_threads(), *p, cg::plus<int>());
        }";
    let run = wrapped(&Project::with(&[("a.cu", source)]), "cuda-13.1-full", "-arch=sm_80 -ptx a.cu").passes();
    run.says("<cub/warp/warp_scan.cuh> for cub::WarpScan")
        .says("<thrust/distance.h>")
        .says("<cuda/std/bitset>")
        .says("<cooperative_groups/reduce.h>");
}
