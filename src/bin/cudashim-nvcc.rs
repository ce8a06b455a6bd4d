#![cfg_attr(target_env = "gnu", no_main)]

cudashim::program!(Some(cudashim::Role::Cuda));
