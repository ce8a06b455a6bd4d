//! A cache in front of cudashim that would keep a repair from happening.

use super::Concern;
use crate::toolchain::locate;

pub fn concerns() -> Option<Concern> {
    let names_it = |variable: &&str| std::env::var(variable).is_ok_and(|value| value.contains("sccache"));
    let variable = ["CMAKE_CUDA_COMPILER_LAUNCHER", "CUDACXX", "NVCC", "PYTORCH_NVCC"].into_iter().find(names_it);
    let is_behind = locate::names_a_wrapper("sccache".as_ref());
    let how = match variable {
        Some(variable) if !is_behind || std::env::var(variable).is_ok_and(|value| value.contains("/sccache")) => {
            format!("{variable} puts")
        }
        None if !is_behind && locate::on_path("sccache".as_ref()).next().is_some() => "Meson would put".to_owned(),
        _ => return None,
    };
    Some(Concern {
        kind: "cache-in-front",
        breaks: variable.is_some(),
        what: format!("{how} sccache in front of nvcc, where it runs nvcc's stages itself and no repair can happen"),
        fix: "set CUDASHIM_LAUNCHER=sccache instead, or build under `cudashim run` with sccache named without a path"
            .to_owned(),
    })
}
