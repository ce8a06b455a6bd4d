//! `cudashim doctor`.

use std::process::Command;

use serde_json::{Value, json};
use testkit::{Project, Runs, compiler, cuda_include, prefix};

use crate::CUDA;

testkit::tests! {
    it_names_the_toolkit_in_use_and_the_repairs_it_needs: [CUDA, "glibc-2.41", "gcc-12"],
    an_opt_in_repair_and_stale_headers_are_problems: ["cuda-12.4", "gcc-14", "headers-11.7"],
    a_compilation_database_is_checked_for_toolkits_and_architectures: [CUDA, "cuda-13.1"],
    it_knows_debians_and_pips_layouts_and_sccache_in_front: ["headers-11.7", "headers-12.1.0"],
}

fn doctor(project: &Project) -> Command {
    let mut command = project.cudashim();
    command.arg("doctor");
    command
}

fn it_names_the_toolkit_in_use_and_the_repairs_it_needs() {
    let project = Project::default();
    let mut command = doctor(&project);
    command.env("CUDA_HOME", prefix(CUDA)).env("CUDAFLAGS", format!("-Xcompiler --sysroot={}", prefix("glibc-2.41")));
    // The sysroot has headers only, so no trial may link.
    command.env("NVCC_APPEND_FLAGS", "-c");
    let report: Value = serde_json::from_str(&command.args(["--format", "json"]).passes().stdout).unwrap();
    assert_eq!(report["toolkits"][0], json!({"name": "CUDA 12.9", "path": prefix(CUDA), "used": "named by CUDA_HOME"}));
    assert_eq!([&report["host_compilers"][0]["name"], &report["c_library"]["name"]], ["GCC 12.2", "glibc 2.41"]);
    assert!(report["trials"][0]["repairs"][0].as_str().unwrap().starts_with("glibc-"), "{report}");
}

fn an_opt_in_repair_and_stale_headers_are_problems() {
    let project = Project::default();
    let mut command = doctor(&project);
    command.env("CUDASHIM_NVCC", compiler("cuda-12.4")).env("CUDAHOSTCXX", compiler("gcc-14"));
    let run = command.env("CPATH", prefix("headers-11.7") + "/include").fails();
    run.says("it passes with CUDASHIM_ALLOW=")
        .says("(from CPATH) holds the headers of CUDA 11.7, which hide those of CUDA 12.4");
}

fn a_compilation_database_is_checked_for_toolkits_and_architectures() {
    let project = Project::with(&[("build/includes.rsp", &format!("-isystem {}", cuda_include(CUDA)))]);
    let entries = json!([
        {"directory": project.path("build"), "file": "a.cu", "command": format!("ccache {} -gencode arch=compute_70,code=sm_70 -c a.cu", compiler("cuda-13.1"))},
        {"directory": project.path("build"), "file": "b.cpp", "arguments": ["g++", "@includes.rsp", "-c", "b.cpp"]},
    ]);
    project.write("build/compile_commands.json", format!("\u{feff}{entries}"));
    let run = doctor(&project).env("CUDASHIM_NVCC", "/nonexistent/nvcc").arg("build").fails();
    run.says("Problem [mixed-toolkits]")
        .says("(b.cpp) with CUDA 13.1")
        .says("CUDA 13.1 cannot compile for sm_70 (a.cu)");
}

fn it_knows_debians_and_pips_layouts_and_sccache_in_front() {
    let project = Project::default();
    project.script("usr/lib/nvidia-cuda-toolkit/bin/nvcc", "exit 1");
    let links = format!(
        "mkdir -p usr/bin venv/lib/python3.11/site-packages && ln -s ../lib/nvidia-cuda-toolkit/bin/nvcc usr/bin && \
         ln -s {}/include usr && ln -s {}/nvidia venv/lib/python3.11/site-packages",
        prefix("headers-11.7"),
        prefix("headers-12.1.0")
    );
    project.command("sh").args(["-c", &links]).passes();
    let mut command = doctor(&project);
    command
        .env("PATH", format!("{}:/usr/bin:/bin", project.path("usr/bin").display()))
        .env("VIRTUAL_ENV", project.path("venv"));
    let run = command.env("CMAKE_CUDA_COMPILER_LAUNCHER", "sccache").fails();
    run.says("* CUDA 11.7")
        .says("work/usr  (the first nvcc on PATH)")
        .says("CUDA 12.1 headers")
        .says("Problem [cache-in-front]");
}
