//! Things going wrong around a compile.

use std::os::unix::process::CommandExt;
use std::process::Stdio;
use std::time::Duration;

use nix::sys::signal::{Signal, kill, killpg};
use nix::unistd::Pid;
use testkit::{OWN_MOUNTS, Project, Runs, program};

use crate::{UNTIL_MENDED, running_in, shell, wait_until, with_site_rule};

testkit::tests! {
    after_200_random_kills_every_reported_object_is_whole: ["build-tools"],
    a_full_stdout_is_a_failure: [],
    a_full_disk_fails_no_compile_that_passes_bare: [OWN_MOUNTS],
    a_full_disk_never_gives_half_an_object_or_header: [OWN_MOUNTS, "gcc-12"],
    with_nowhere_to_write_the_bare_failure_is_shown: ["gcc-12"],
    a_closed_stderr_is_no_matter: [],
    a_compiler_that_never_stops_printing_is_streamed_in_bounded_memory: [],
    hostile_text_in_a_diagnostic_stays_text: ["gcc-12"],
}

const FILES: usize = 4;

fn after_200_random_kills_every_reported_object_is_whole() {
    let project = Project::default();
    for n in 0..FILES {
        project.write(&format!("{n}.c"), format!("#include <stddef.h>\nuint32_t value{n} = {n};\n"));
    }
    // A `.done` file is a copy of the object, made only when the wrapper exits 0.
    let rule =
        format!("%.done: %.c\n\t@{} gcc -c $< -o $*.o && cp $*.o $*.copy && mv $*.copy $@\n", program("cudashim"));
    project.write("Makefile", format!("all: {}\n{rule}", (0..FILES).map(|n| format!("{n}.done ")).collect::<String>()));
    let started = std::time::Instant::now();
    project.command("make").arg("-j4").passes();
    let span = started.elapsed().min(Duration::from_millis(250));
    let whole: Vec<_> = (0..FILES).map(|n| project.read(&format!("{n}.done"))).collect();
    let here = project.path("").canonicalize().unwrap();

    let mut seed = 0x5eed_u64;
    let mut random = |below: u64| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (seed >> 33) % below
    };
    for _ in 0..200 {
        project.command("sh").args(["-c", "rm -f *.done *.o"]).passes();
        let mut make =
            project.command("make").args(["-k", "-j4"]).process_group(0).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(span * random(100) as u32 / 100);
        let signal = [Signal::SIGKILL, Signal::SIGTERM, Signal::SIGINT][random(3) as usize];
        match random(5) {
            0 => _ = killpg(Pid::from_raw(make.id() as i32), signal),
            1 if signal == Signal::SIGKILL => drop(std::fs::remove_dir_all(project.path("../home/.cache"))),
            1 => _ = shell(&project, "find ../home -type f -exec sh -c 'rm -f $0; echo half a head >$0' {} ';'"),
            victim => {
                let name = ["cudashim", "gcc", "cc1"][victim as usize - 2];
                let found = project.command("pgrep").args(["-x", "-g", &make.id().to_string(), name]).run();
                found.stdout.lines().take(1).for_each(|pid| _ = kill(Pid::from_raw(pid.parse().unwrap()), signal));
            }
        }
        wait_until("make", || make.try_wait().unwrap().is_some());
        wait_until("the compilers", || running_in(&here).is_empty());
        for (n, whole) in whole.iter().enumerate() {
            assert!(std::fs::read(project.path(&format!("{n}.done"))).ok().is_none_or(|object| object == *whole));
        }
    }
    project.command("make").args(["-B", "-j4"]).passes();
    assert!((0..FILES).all(|n| project.read(&format!("{n}.done")) == whole[n]));
}

fn a_full_stdout_is_a_failure() {
    assert!(
        !shell(&with_site_rule("echo text"), "CUDASHIM ./gcc -E a.c >/dev/full").says("No space left").status.success()
    );
}

/// Runs `line` where `small` is a file system with no room left.
fn on_full_disk(project: &Project, line: &str) -> testkit::Run {
    let fill =
        "mkdir -p small && mount -t tmpfs -o size=64k,mode=700 none small && ! cat /dev/zero 2>&- >small/ballast";
    project.write("steps", format!("{fill} && {}", line.replace("CUDASHIM ", &(program("cudashim") + " "))));
    project.command("unshare").args(["--map-root-user", "--mount", "bash", "-o", "pipefail", "steps"]).run()
}

fn a_full_disk_fails_no_compile_that_passes_bare() {
    let project = with_site_rule("seq 500000");
    let run = on_full_disk(&project, "HOME=$PWD/small TMPDIR=small CUDASHIM ./gcc -E a.c | cmp - <(seq 500000)");
    assert_eq!((run.status.success(), run.text()), (true, String::new()));
}

fn a_full_disk_never_gives_half_an_object_or_header() {
    let project = Project::with(&[("a.c", "#include <stddef.h>\nuint32_t width;\n")]);
    assert!(!on_full_disk(&project, "CUDASHIM gcc -c a.c -o small/a.o").says("hint[disk-full]").status.success());
    let repair = "CUDASHIM_DIR=$PWD/small/ours CUDASHIM_LOG=small/log CUDASHIM gcc -c a.c";
    let steps = format!("{repair} && test -z \"$(find small/ours -type f)\" && rm small/ballast && {repair} && nm a.o");
    assert!(on_full_disk(&project, &steps).says("warning: cannot write").says("B width").status.success());
}

/// A file size limit of zero makes every write of ours fail, in whichever folder.
fn with_nowhere_to_write_the_bare_failure_is_shown() {
    let project = Project::with(&[("a.c", "#include <stddef.h>\nuint32_t width;\n")]);
    let run = shell(&project, "trap '' XFSZ; ulimit -f 0; CUDASHIM gcc -fsyntax-only a.c");
    assert!(!run.says("unknown type name").says("CUDASHIM_DIR").status.success());
}

fn a_closed_stderr_is_no_matter() {
    let project = with_site_rule(&format!("{UNTIL_MENDED}; touch made"));
    assert!(
        shell(&project, "CUDASHIM ./gcc -c a.c 2>&- && rm made && CUDASHIM ./gcc -c a.c <&- >&- 2>&- && rm made && CUDASHIM ./gcc -c a.c 2>/dev/full && rm made")
            .status
            .success()
    );
}

fn a_compiler_that_never_stops_printing_is_streamed_in_bounded_memory() {
    let project = with_site_rule("yes 'a.c:1:1: error: wants a flag' | head -c 300M >&2; exit 3");
    let run = shell(&project, "ulimit -d 65536; CUDASHIM ./gcc -c a.c 2>&1 | wc -c; echo $?");
    assert_eq!(run.text(), format!("{}\n3\n", 300 << 20));
}

fn hostile_text_in_a_diagnostic_stays_text() {
    let project = Project::default();
    for name in ["$(touch pwned)", "../../pwned.h", "-fplugin=pwned", "a`touch pwned`,b"] {
        project.write("a.cpp", format!("#line 1 \"{name}\"\n#include <map>\nint top = INT_MAX;\n#include <{name}>\n"));
        let run = project
            .cudashim()
            .env("CUDASHIM_VERBOSE", "1")
            .env("CUDASHIM_ALLOW", "all")
            .args(["g++", "-c", "a.cpp"])
            .fails();
        assert!(
            run.stderr.lines().filter(|line| line.starts_with("cudashim: running")).all(|line| !line.contains("pwned"))
        );
    }
    let made = walkdir::WalkDir::new(project.path("../")).into_iter().flatten();
    assert_eq!(made.filter(|entry| entry.file_name().to_string_lossy().contains("pwned")).count(), 0);
}
