//! Which real compiler runs.

use std::os::unix::fs::symlink;

use testkit::{Project, Runs, compiler, prefix, program};

testkit::tests! {
    a_link_runs_the_next_program_of_its_name: [],
    links_copies_and_scripts_on_path_cause_no_loop: [],
    a_setting_that_leads_back_here_is_an_error: [],
    a_wrapper_remembers_its_compiler_however_it_is_reached: [],
    a_missing_compiler_exits_127_and_names_the_setting: [],
    nvcc_comes_from_the_setting_then_cuda_home_then_path: [],
    nvcc_behind_a_link_keeps_its_headers: ["cuda-12.9"],
    as_both_nvcc_and_its_host_it_acts_once: ["cuda-12.9", "gcc-12"],
}

fn link(project: &Project, name: &str) {
    std::fs::create_dir_all(project.path(name).parent().unwrap()).unwrap();
    symlink(program("cudashim"), project.path(name)).unwrap();
}

fn path(project: &Project, folders: &[&str]) -> String {
    folders.iter().map(|folder| format!("{}:", project.path(folder).display())).collect::<String>() + "/usr/bin:/bin"
}

fn a_link_runs_the_next_program_of_its_name() {
    let project = Project::default();
    for name in ["nvcc", "g++-14", "x86_64-linux-gnu-g++", "clang++", "cc"] {
        link(&project, &format!("links/{name}"));
        project.script(&format!("real/{name}"), &format!("echo real {name} $*"));
        let run =
            project.command("env").env("PATH", path(&project, &["links", "real"])).args([name, "-c", "a.c"]).passes();
        assert_eq!(run.text(), format!("real {name} -c a.c\n"));
    }
}

fn links_copies_and_scripts_on_path_cause_no_loop() {
    let project = Project::default();
    link(&project, "a/g++");
    link(&project, "b/g++");
    project.script("c/g++", &format!(r#"exec {} g++ "$@""#, program("cudashim")));
    project.command("install").args(["-D", &program("cudashim"), "d/g++"]).passes();
    project.script("real/g++", "echo real");
    let folders = path(&project, &["a", "b", "c", "d", "a", "real"]);
    assert_eq!(project.command("env").env("PATH", folders).args(["g++", "-c", "a.c"]).passes().text(), "real\n");
}

fn a_setting_that_leads_back_here_is_an_error() {
    let project = Project::default();
    let script = project.script("mine", &format!(r#"exec {} "$@""#, program("cudashim-cxx")));
    for (named, complaint) in
        [(script.display().to_string(), "keeps calling cudashim"), (program("cudashim-cxx"), "is cudashim itself")]
    {
        let run = project.command(program("cudashim-cxx")).env("CUDASHIM_CXX", named).args(["-c", "a.c"]).fails();
        assert_eq!(run.says(complaint).status.code(), Some(127));
    }
}

fn a_wrapper_remembers_its_compiler_however_it_is_reached() {
    let project = Project::default();
    let real = project.script("real/g++", "echo the remembered one");
    let wrapper = project.cudashim().arg("path").arg(real).passes().stdout;
    let steps = r#"mkdir a b; ln -s "$0" a/g++; ln -s ../a/g++ b/g++; b/g++ -c a.cpp; PATH=b g++ -c a.cpp; cd "${0%/*}"; ./g++ -c a.cpp"#;
    let run = project.command("bash").args(["-ec", steps, wrapper.trim_end()]).passes();
    assert_eq!(run.stdout, "the remembered one\n".repeat(3));
}

fn a_missing_compiler_exits_127_and_names_the_setting() {
    let project = Project::default();
    let run = project.command(program("cudashim-cxx")).env("PATH", "/nonexistent").args(["-c", "a.c"]).fails();
    assert_eq!(run.says("c++ is not on PATH").says("CUDASHIM_CXX").status.code(), Some(127));
    let run = project.command(program("cudashim-nvcc")).env("CUDASHIM_NVCC", "/no/nvcc").arg("a.cu").fails();
    assert_eq!(run.says("CUDASHIM_NVCC=/no/nvcc").status.code(), Some(127));
}

fn nvcc_comes_from_the_setting_then_cuda_home_then_path() {
    let project = Project::default();
    for name in ["named", "home", "searched"] {
        project.script(&format!("{name}/bin/nvcc"), &format!("echo {name}"));
    }
    let mut command = project.command(program("cudashim-nvcc"));
    command.env("PATH", path(&project, &["searched/bin"])).passes().says("searched");
    command.env("CUDA_HOME", project.path("home")).passes().says("home");
    command.env("CUDASHIM_NVCC", project.path("named/bin/nvcc")).passes().says("named");
}

fn nvcc_behind_a_link_keeps_its_headers() {
    let project = Project::with(&[("a.cu", "")]);
    let link = prefix("cuda-12.9") + "/targets/x86_64-linux/bin/nvcc";
    project.cudashim().args([&link, "-arch=sm_80", "-M", "a.cu"]).passes().says("cuda_runtime.h");
}

fn as_both_nvcc_and_its_host_it_acts_once() {
    let project = Project::with(&[("a.cpp", crate::LOST_INCLUDE)]);
    let mut command = project.command(program("cudashim-nvcc"));
    command.env("CUDASHIM_NVCC", compiler("cuda-12.9")).args([
        "-ccbin",
        &program("cudashim-cxx"),
        "-arch=sm_80",
        "-c",
        "a.cpp",
    ]);
    assert_eq!(command.passes().stderr.matches("cudashim:").count(), 1);
}
