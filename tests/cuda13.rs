//! The repairs for CUDA 13 where one compile is not enough to judge them. Values on a real GPU: scripts/gpu-parity.

use testkit::{Project, Runs, compiler, cuda_include, prefix};

const CUDA: &str = "cuda-13.1-full";

/// A driver with two GPUs, whose attribute A is `1000 * (ordinal + 1) + A`.
const DRIVER: &str = r#"
#include <string.h>
extern "C" {
int cuInit(unsigned) { return 0; }
int cuDeviceGet(int *device, int ordinal) { *device = ordinal; return ordinal < 2 ? 0 : 101; }
int cuDeviceGetUuid(char *uuid, int device) { memset(uuid, 'a' + device, 16); return 0; }
int cuDeviceGetUuid_v2(char *uuid, int device) { return cuDeviceGetUuid(uuid, device); }
int cuDeviceGetAttribute(int *value, int attribute, int device) { *value = 1000 * (device + 1) + attribute; return 0; }
}
"#;

const DEVICES: &str = r#"
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <string.h>
#define FIELD(object, name) object.name
#define SHOW(value) printf("%s=%d\n", #value, value)
struct Chip { int clockRate; unsigned computeMode : 3; };
static inline struct cudaDeviceProp device(char letter) {
  struct cudaDeviceProp properties;
  memset(&properties, 0, sizeof properties);
  memset(&properties.uuid, letter, sizeof properties.uuid);
  return properties;
}
"#;

const READS: &str = r#"
#include "devices.h"
#ifdef __cplusplus
#include <memory>
template <class T> const int &rate(const T &holder) { return holder.clockRate; }
#endif
int main(int count, char **words) {
  struct cudaDeviceProp both[2];
  const struct cudaDeviceProp *next = both;
  struct Chip chip = {7, 5}, *own = &chip;
  both[0] = device(count > 1 ? *words[1] : 'a');
  both[1] = device('b');
  switch (count) {
    case 1: chip.clockRate += next++->clockRate + own->computeMode;
    /* falls through */
    default: SHOW(chip.clockRate);
  }
  SHOW(next->clockRate);
  printf("%d %d %.0f\n", FIELD(both[0], computeMode), device('b').memoryClockRate, (double)(*next).clockRate);
#ifdef __cplusplus
  if (rate(both[0]) + rate(chip) != 2038 || std::make_shared<cudaDeviceProp>(*next)->computeMode != 2020) return 1;
#endif
  return 0;
}
"#;
const VALUES: &str = "chip.clockRate=1025\nnext->clockRate=2013\n1020 2036 2013\n";

fn project(source: &str, text: &str) -> Project {
    let project = Project::with(&[("driver.cpp", DRIVER), ("devices.h", DEVICES), (source, text)]);
    project.command(compiler("gcc-12")).args(["-shared", "-fPIC", "driver.cpp", "-o", "libcuda.so.1"]).passes();
    project
}

fn program(project: &Project) -> std::process::Command {
    let mut command = project.command(project.path("out"));
    command.env("LD_LIBRARY_PATH", project.path(""));
    command
}

/// The program links no CUDA library at all.
fn reads_with(host: &str, language: &str) {
    let project = project("reads.src", READS);
    let strict = ["-Wall", "-Wextra", "-pedantic", "-Werror", "-O2", "-MMD", "-x", language, "reads.src", "-o", "out"];
    let build = project.cudashim().arg(compiler(host)).args(["-isystem", &cuda_include(CUDA)]).args(strict).passes();
    build.says("[device-prop-fields]").never_says("warning");
    assert_eq!(program(&project).passes().stdout, VALUES);
    program(&project).arg("z").fails().says("describes no GPU").never_says("clockRate=0");

    let rule = String::from_utf8(
        [project.path("out.d"), project.path("out-reads.d")].iter().flat_map(std::fs::read).flatten().collect(),
    )
    .unwrap();
    assert!(rule.starts_with("out: reads.src") && rule.contains("devices.h") && !rule.contains(".i"), "{rule}");
}

fn gcc_reads_true_values_in_cxx() {
    reads_with("gcc-12", "c++");
}

fn gcc_reads_true_values_in_c() {
    reads_with("gcc-12", "c");
}

fn clang_reads_true_values_in_cxx() {
    reads_with("clang-19", "c++");
}

fn clang_reads_true_values_in_c() {
    reads_with("clang-19", "c");
}

fn nvcc(project: &Project) -> std::process::Command {
    let mut command = project.cudashim();
    command.arg(compiler(CUDA)).args(["-ccbin", &compiler("gcc-12"), "-arch=sm_80"]);
    command
}

fn nvcc_reads_true_values() {
    let project = project("reads.cu", READS);
    nvcc(&project).args(["-MD", "-MF", "reads.d", "-c", "reads.cu"]).passes().never_says("warning");
    assert!(project.text("reads.d").contains("devices.h"));
    nvcc(&project).args(["reads.o", "-o", "out"]).passes();
    assert_eq!(program(&project).passes().stdout, VALUES);
}

fn a_kernel_that_reads_a_removed_field_does_not_build() {
    let source = "__host__ __device__ int rate(const cudaDeviceProp &p) { return p.clockRate; }\n\
                  __global__ void copy(cudaDeviceProp p, int *out) { *out = rate(p); }\n";
    let project = Project::with(&[("a.cu", source)]);
    nvcc(&project).args(["-cubin", "a.cu"]).fails().says("hint[").says("cudaDeviceGetAttribute");
}

fn a_mistake_behind_the_repair_keeps_its_line() {
    let source = "#include <cuda_runtime_api.h>\nint rate(cudaDeviceProp p) {\n  return p\n.clockRate + typo;\n}\n";
    let project = Project::with(&[("a.cpp", source)]);
    for host in ["gcc-12", "clang-19"] {
        let build = project.cudashim().arg(compiler(host)).args(["-I", &cuda_include(CUDA), "-c", "a.cpp"]).fails();
        build.says("a.cpp:4:").says("typo").never_says("no member");
    }
}

/// A log does not hold enough to tell, so this is no fixture.
fn an_old_call_is_found_when_nvcc_quotes_only_its_last_line() {
    let source = "#include <cuda.h>\r\nvoid open_on(CUcontext *context) {\r\n  cuCtxCreate(context, // new, yes\r\n 0,\r\n 0);\r\n}\r\n";
    let project = Project::with(&[("a.cu", source)]);
    nvcc(&project).args(["-cuda", "a.cu"]).passes().says("[changed-cuda-signature]");
}

fn a_repaired_object_is_the_same_each_time() {
    let project =
        Project::with(&[("a.cpp", "#include <cuda_runtime_api.h>\nint f(cudaDeviceProp p) { return p.clockRate; }")]);
    for host in ["gcc-12", "clang-19"] {
        let build = || {
            project.cudashim().arg(compiler(host)).args(["-I", &cuda_include(CUDA), "-g", "-c", "a.cpp"]).passes();
            project.read("a.o")
        };
        assert!(build() == build(), "{host}");
    }
}

fn a_kernel_hidden_in_a_shared_library_is_explained() {
    let (kernel, launch) = ("__global__ void idle() {}", "__global__ void idle();\nint main() { idle<<<1, 1>>>(); }");
    let project = Project::with(&[("idle.cu", kernel), ("main.cu", launch)]);
    nvcc(&project).args(["-shared", "-Xcompiler=-fPIC", "idle.cu", "-o", "libidle.so"]).passes();
    nvcc(&project).args(["-c", "main.cu"]).passes();
    nvcc(&project).args(["main.o", "-L.", "-lidle"]).fails().says("-device-entity-has-hidden-visibility=false");
    nvcc(&project).arg("main.o").fails().never_says("template-kernel-linkage");
}

fn kernel_linkage_is_explained_in_a_separate_link_and_mended_in_the_compiles() {
    let launch = "template <class T> __global__ void zero(T *p);\nint main() { zero<float><<<1, 1>>>(nullptr); }\n";
    let kernel = "template <class T> __global__ void zero(T *p) { *p = 0; }\ntemplate __global__ void zero(float *);\n";
    let project = Project::with(&[("a.cu", launch), ("b.cu", kernel)]);
    let link = || {
        let mut command = project.cudashim();
        command.arg(compiler("gcc-12")).args(["a.o", "b.o", "-lcudart", &format!("-L{}/lib", prefix(CUDA))]);
        command
    };
    nvcc(&project).args(["-c", "a.cu", "b.cu"]).passes().never_says("cudashim");
    link().fails().says("hint[template-kernel-linkage]").says("CUDASHIM_ALLOW");
    nvcc(&project).env("CUDASHIM_ALLOW", "template-kernel-linkage").args(["-c", "a.cu", "b.cu"]).passes();
    link().passes();
}

fn an_old_call_is_found_under_a_portability_alias() {
    let source = "#include <cuda_runtime.h>\n#define gpuMemAdvise cudaMemAdvise\n\
                  void share(void *p, int device) { gpuMemAdvise(p, 4, cudaMemAdviseSetReadMostly, device); }\n";
    let project = Project::with(&[("a.cpp", source)]);
    project
        .cudashim()
        .args(["g++", "-I", &cuda_include(CUDA), "-c", "a.cpp"])
        .passes()
        .says("signature of cudaMemAdvise");
}

testkit::suite! {
    an_old_call_is_found_under_a_portability_alias: [CUDA, "gcc-12"],
    gcc_reads_true_values_in_cxx: [CUDA, "gcc-12"],
    gcc_reads_true_values_in_c: [CUDA, "gcc-12"],
    clang_reads_true_values_in_cxx: [CUDA, "gcc-12", "clang-19"],
    clang_reads_true_values_in_c: [CUDA, "gcc-12", "clang-19"],
    nvcc_reads_true_values: [CUDA, "gcc-12"],
    a_kernel_that_reads_a_removed_field_does_not_build: [CUDA, "gcc-12"],
    a_mistake_behind_the_repair_keeps_its_line: [CUDA, "gcc-12", "clang-19"],
    an_old_call_is_found_when_nvcc_quotes_only_its_last_line: [CUDA, "gcc-12"],
    a_repaired_object_is_the_same_each_time: [CUDA, "gcc-12", "clang-19"],
    a_kernel_hidden_in_a_shared_library_is_explained: [CUDA, "gcc-12"],
    kernel_linkage_is_explained_in_a_separate_link_and_mended_in_the_compiles: [CUDA, "gcc-12"],
}
