//! Real toolchains and scratch projects for cudashim's tests.

mod project;
mod toolchains;

pub use project::{Project, Run, Runs, program, repository};
pub use toolchains::{compiler, cuda_include, expand, prefix};

use std::time::{Duration, Instant};

use libtest_mimic::{Arguments, Trial};

pub struct Test(Trial);

/// A test that needs these toolchains. Without one it is reported as ignored, and fails in CI.
pub fn test(name: impl Into<String>, needs: &[&str], body: impl FnOnce() + Send + 'static) -> Test {
    let Some(missing) = needs.iter().find(|name| !toolchains::is_installed(name)) else {
        return Test(Trial::test(name, || {
            body();
            Ok(())
        }));
    };
    let problem = format!("{missing} is not installed: run scripts/toolchains {missing}");
    let trial = Trial::test(name, move || Err(problem.into())).with_kind(format!("needs {missing}"));
    Test(trial.with_ignored_flag(std::env::var_os("CI").is_none()))
}

/// The limit only turns a hang into a failure.
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(120), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// The `main` of a suite.
pub fn main(tests: impl IntoIterator<Item = Test>) -> std::process::ExitCode {
    libtest_mimic::run(&Arguments::from_args(), tests.into_iter().map(|test| test.0).collect()).exit_code()
}

/// Tests from functions and the toolchains each needs, named after the module they are in.
#[macro_export]
macro_rules! tests {
    ($($body:ident: [$($needs:expr),*]),* $(,)?) => {
        pub fn tests() -> Vec<$crate::Test> {
            let module = module_path!().rsplit("::").next().unwrap();
            vec![$($crate::test(format!("{module}/{}", stringify!($body)), &[$($needs),*], $body)),*]
        }
    };
}

/// Defines `main` from functions and the toolchains each needs: `suite! { builds: ["gcc-15"], … }`.
#[macro_export]
macro_rules! suite {
    ($($body:ident: [$($needs:expr),*]),* $(,)?) => {
        fn main() -> std::process::ExitCode {
            $crate::main([$($crate::test(stringify!($body), &[$($needs),*], $body)),*])
        }
    };
}
