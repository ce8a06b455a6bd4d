use std::ffi::{OsStr, OsString};
use std::path::Path;

use anyhow::{Result, bail};

use crate::command::{Role, name};
use crate::compile::guard::unless_panic;
use crate::process::ExitCode;
use crate::settings::Settings;
use crate::toolchain::locate::{self, NotFound};
use crate::{adapters, cli, compile};

const BAD_USE: u8 = 2;
const COMPILER_NOT_FOUND: u8 = 127;

/// `own_role` is what the program is when the name it was called by says nothing.
pub fn main(own_role: Option<Role>) -> ExitCode {
    let mut words = std::env::args_os();
    let called_as = words.next().unwrap_or_default();
    let called_as = Path::new(&called_as).file_name().unwrap_or_default();
    dispatch(called_as, own_role, words.collect()).unwrap_or_else(|error| {
        crate::say(format_args!("error: {error:#}"));
        ExitCode(if error.is::<NotFound>() { COMPILER_NOT_FOUND } else { BAD_USE })
    })
}

fn dispatch(called_as: &OsStr, own_role: Option<Role>, mut args: Vec<OsString>) -> Result<ExitCode> {
    if args.first().is_some_and(|word| word == "--adapter") {
        return adapters::run(&args[1..]);
    }
    if name::is_cache(called_as) {
        return stand_in_for_cache(called_as, args);
    }
    if name::Name::of(called_as).is_some() {
        return wrap(called_as, args, None);
    }
    if let Some(role) = Role::of_wrapper(called_as).or(own_role) {
        return wrap(role.wrapper().as_ref(), args, None);
    }
    if args.first().is_none_or(|word| cli::claims(word)) {
        return cli::run();
    }
    let launcher = (args.len() > 1 && name::is_launcher(&args[0])).then(|| args.remove(0));
    let compiler = args.remove(0);
    wrap(&compiler, args, launcher)
}

fn wrap(compiler: &OsStr, args: Vec<OsString>, launcher: Option<OsString>) -> Result<ExitCode> {
    let mut settings = match unless_panic(true, Settings::for_compile) {
        Some(settings) => settings?,
        None if Role::of_wrapper(compiler).is_some() => bail!("the settings, which name the compiler, are unreadable"),
        None => Settings::passing_through(),
    };
    if let Some(launcher) = launcher {
        settings.launcher = vec![launcher];
    }
    let compiler = locate::compiler(compiler, &settings)?;
    compile::run(compiler, args, settings)
}

/// Under `cudashim run`, `ccache nvcc …` becomes `cudashim ccache nvcc …`: a cache in front never sees a retry.
fn stand_in_for_cache(cache: &OsStr, mut args: Vec<OsString>) -> Result<ExitCode> {
    if args.first().is_some_and(|word| locate::names_a_wrapper(word)) {
        let compiler = args.remove(0);
        return wrap(&compiler, args, Some(cache.into()));
    }
    let real = locate::tool(cache, &Settings::load()?)?;
    Err(crate::process::exec(std::process::Command::new(real).args(args)))
}
