//! `run`, `env` and `path` themselves.

use std::os::unix::process::ExitStatusExt;

use testkit::{Project, Runs, compiler, prefix, program};

use crate::{CUDA, run_wrapped, sample};

testkit::tests! {
    run_ends_as_its_command_does: [CUDA],
    run_repeats_a_hint_that_the_build_hid: ["cuda-13.1", CUDA],
    env_is_quoted_for_sh_and_fish: ["build-tools", CUDA],
    the_folder_is_stable_and_env_can_be_repeated: [CUDA],
    each_variable_keeps_its_own_toolkit: [CUDA, "cuda-12.4"],
}

fn run_ends_as_its_command_does() {
    let project = Project::default();
    assert_eq!(
        run_wrapped(&project, &["sh", "-c", "exit 7"]).run().says("no file was repaired").status.code(),
        Some(7)
    );
    assert_eq!(run_wrapped(&project, &["sh", "-c", "kill $$"]).run().status.signal(), Some(15));
    assert_eq!(run_wrapped(&project, &["no-such-program"]).run().status.code(), Some(127));
}

fn run_repeats_a_hint_that_the_build_hid() {
    let project = sample();
    let mut command = run_wrapped(&project, &["sh", "-c", "$CUDACXX -arch=sm_52 -c device.cu 2>/dev/null"]);
    command
        .env("CUDACXX", compiler("cuda-13.1"))
        .fails()
        .says("1 file failed [dropped-arch]")
        .says("CUDASHIM_ALLOW=dropped-arch");
}

fn env_is_quoted_for_sh_and_fish() {
    let project = sample();
    let path = format!("{}/bin:/usr/bin:/bin:/it's $(touch x) \\ `odd`", prefix(CUDA));
    let steps = "g++ -c main.cpp && printenv PATH";
    let cudashim = program("cudashim");
    for (shell, line) in [
        ("sh", format!("eval \"$({cudashim} env)\"; {steps}")),
        ("fish", format!("{cudashim} env --shell fish | source; {steps}")),
    ] {
        let run =
            project.command(shell).env("PATH", &path).args(["-c", &line]).passes().says("cudashim: repaired main.cpp");
        assert!(run.stdout.trim_end().ends_with(&path) && !project.path("x").exists(), "{}", run.stdout);
    }
}

fn the_folder_is_stable_and_env_can_be_repeated() {
    let project = Project::default();
    let once = run_wrapped(&project, &["printenv", "PATH", "CUDACXX", "CUDA_HOME"]).passes().stdout;
    let twice = run_wrapped(&project, &[&program("cudashim"), "run", "printenv", "PATH", "CUDACXX", "CUDA_HOME"])
        .passes()
        .stdout;
    assert_eq!(once, twice);
}

fn each_variable_keeps_its_own_toolkit() {
    let project = Project::default();
    let version = |nvcc: &str| {
        run_wrapped(&project, &["sh", "-c", &format!("{nvcc} --version")])
            .env("CUDA_HOME", prefix("cuda-12.4"))
            .passes()
    };
    version("nvcc").says("release 12.9");
    version("$CUDACXX").says("release 12.9");
    version("$CUDA_HOME/bin/nvcc").says("release 12.4");
}
